# Each target installs what it needs into .venv, at the versions of constraints.txt.

SOURCE = demo
export SOURCE
BIN = .venv/bin

# The pins have wheels for these versions of Python.
SUPPORTED = -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14))'
IDENTIFY = -c 'import os, sys; print(os.path.realpath(sys.base_prefix), sys.version_info[:2])'
ifeq ($(origin PYTHON),command line)
    IS_ANOTHER_PYTHON := $(shell [ "$$("$(PYTHON)" $(IDENTIFY))" = "$$($(BIN)/python $(IDENTIFY) 2>/dev/null)" ] || echo yes)
endif
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name $(SUPPORTED) 2>/dev/null && echo $$name && break; done)

.PHONY: book test bench lab lint sync pins another-python

book: .venv/installed-book
	$(BIN)/stylevote build --source "$$SOURCE"

test: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

# Some rows only: make bench ROWS="joint rank"
bench: .venv/installed-dev
	$(BIN)/python benchmarks/run.py $(ROWS)

lab: .venv/installed-lab
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter lab notebooks

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Bring the two halves of each notebook, and the table of parameters, back in step.
sync: .venv/installed-book
	$(BIN)/python tools/sync_notebooks.py
	$(BIN)/python tools/parameter_table.py

# After a change of dependencies. Versions that still fit are kept; delete constraints.txt to take the newest.
pins: $(BIN)/pip
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file constraints.txt

.venv/installed-%: pyproject.toml constraints.txt $(BIN)/pip
	@echo "Installing into .venv. The first time takes a few minutes."
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".$(if $(filter-out book,$*),[$*])"
	@touch $@

# `make PYTHON=...` makes .venv again if it was made with another Python.
$(BIN)/pip: $(if $(IS_ANOTHER_PYTHON),another-python)
	@"$(PYTHON)" $(SUPPORTED) 2>/dev/null || \
		{ echo "The pinned versions need Python 3.11 to 3.14. Name one, as in: make PYTHON=python3.13" >&2; exit 1; }
	"$(PYTHON)" -m venv $(if $(IS_ANOTHER_PYTHON),--clear) .venv
