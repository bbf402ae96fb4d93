"""Stress tests: a module for each choice that the paper makes once. Intervals are sandwich intervals."""
