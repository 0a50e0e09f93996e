PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: run test lint bench

run: $(VENV)/has-app
	$(BIN)/tnviz $(ARGS)

test: $(VENV)/has-tools
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/has-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/has-app
	$(BIN)/python benchmarks/results.py

$(VENV)/has-app: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("tnviz needs Python 3.11 or newer. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --editable .
	touch $@

$(VENV)/has-tools: $(VENV)/has-app
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@
