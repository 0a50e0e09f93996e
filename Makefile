PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
LOWEST ?= .venv-lowest
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

.PHONY: run test test-all test-lowest extremes lint docs bench accuracy tune papers

run: $(VENV)/has-app
	$(BIN)/tnviz $(ARGS)

test: $(VENV)/has-tools
	$(PYTEST) -m "not slow" $(ARGS)

test-all: $(VENV)/has-tools
	$(PYTEST) $(ARGS)

test-lowest: $(LOWEST)/is-lowest
	$(MAKE) test-all VENV=$(LOWEST)

extremes:
	$(MAKE) test-all ARGS=tests/app/extremes.py

lint: $(VENV)/has-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Sphinx cannot tell which pages a change of the code affects, so every build starts afresh.
docs: $(VENV)/has-tools
	rm -rf build/docs build/doctrees docs/examples docs/reference/api
	OMP_NUM_THREADS=1 $(BIN)/sphinx-build --quiet --fail-on-warning --doctree-dir build/doctrees docs build/docs

bench: $(VENV)/has-peers $(VENV)/has-tools
	$(BIN)/python benchmarks/run_all.py $(ARGS)

accuracy: $(VENV)/has-peers $(VENV)/has-tools
	for name in errors rank_advice sample_accuracy calibration completion; do \
	  $(BIN)/python benchmarks/$$name.py || status=1; \
	done; exit $${status:-0}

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

$(VENV)/has-peers: $(VENV)/has-app
	$(BIN)/python -m pip install --editable '.[peers]'
	touch $@

# The lowest versions that pyproject.toml allows, with the newest tools that fit them.
$(LOWEST)/is-lowest: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python -m pip install uv
	$(LOWEST)/bin/uv pip install --python $(LOWEST) --resolution lowest-direct --editable .
	$(LOWEST)/bin/uv pip freeze --python $(LOWEST) --exclude-editable > $(LOWEST)/versions.txt
	$(LOWEST)/bin/uv pip install --python $(LOWEST) --constraints $(LOWEST)/versions.txt --editable '.[dev]'
	touch $(LOWEST)/has-app $(LOWEST)/has-tools $@
