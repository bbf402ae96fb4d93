"""Imported by the process that every kernel is forked from, so that they find the libraries loaded."""

from stylevote.build.kernel_process import import_libraries

import_libraries()
