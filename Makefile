# Each target installs what it needs into .venv, at the versions of constraints.txt.

SOURCE = demo
export SOURCE
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
BIN = .venv/bin

.PHONY: book test bench lab lint sync pins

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
pins: | $(BIN)/pip
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file constraints.txt

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv. The first time takes a few minutes."
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".$(if $(filter-out book,$*),[$*])"
	@touch $@

$(BIN)/pip:
	$(or $(PYTHON),$(error stylevote needs Python 3.11 or later. Name yours as in `make PYTHON=/path/to/python`)) -m venv .venv
