PYTHON ?= python3
BIN := .venv/bin
# The seeded tests that drive each kernel against its oracle.
PROPERTY_TESTS := $(filter-out %commands.py,$(wildcard tests/*/test_*.py)) tests/test_conformance.py tests/test_extremes.py

.PHONY: setup demo test lint test-bounds test-examples test-install

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: setup
	$(BIN)/waygym demo

test: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

test-bounds: setup
	NUMBA_BOUNDSCHECK=1 OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile $(PROPERTY_TESTS)

test-examples: setup
	for example in $(abspath $(wildcard examples/*.py)); do \
	  folder=$$(mktemp -d) && (cd $$folder && $(abspath $(BIN))/python $$example) && rm -r $$folder || exit 1; \
	done

test-install: setup
	$(BIN)/python scripts/check_install.py wheel
