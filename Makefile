PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test unit lint bench

demo: .venv/installed
	$(BIN)/judge run --skip-missing

test: .venv/installed
	$(BIN)/pytest -q -n auto --maxprocesses 4

unit: .venv/installed
	$(BIN)/pytest -q -n auto --maxprocesses 4 tests/unit

lint: .venv/installed
	$(BIN)/pip install --quiet --editable '.[lint]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m benchmarks $(ONLY)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@
