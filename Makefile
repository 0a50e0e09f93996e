PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: run test lint bench tune papers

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
	$(BIN)/python benchmarks/errors.py
	$(BIN)/python benchmarks/first_result.py

tune: $(VENV)/has-app
	$(BIN)/python benchmarks/tuning.py

papers: $(VENV)/has-app
	for paper in orl eth80; do \
	  measured=$$($(BIN)/tnviz reproduce $$paper --json) || exit; \
	  printf '%s\n' "$$measured" > tnviz/experiments/papers/stored/$$paper.json; \
	done

$(VENV)/has-app: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("tnviz needs Python 3.11 or newer. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --editable .
	touch $@

$(VENV)/has-tools: $(VENV)/has-app
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@
