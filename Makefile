PYTHON ?= python3
BIN := .venv/bin
PARALLEL := -n auto --maxprocesses 4 --dist loadfile
PACKAGES := app ontology pipeline kb queries
# Tests start hundreds of commands, and each would compile the package anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all lint clean

demo: .venv/installed
	$(BIN)/framekb build examples --kb demo-kb
	$(BIN)/framekb query --kb demo-kb founders
	$(BIN)/framekb query --kb demo-kb career "Nora Whitcombe"

test: .venv/installed
	$(BIN)/pytest $(PARALLEL) -m "not (slow or shared or torch or java or server)"

test-all: .venv/installed
	$(BIN)/pytest $(PARALLEL)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A strict editable install is a tree of links, which mypy and editors can follow. It must be made
# again when a file is added, and adding one changes its folder's time.
.venv/installed: pyproject.toml $(shell find $(PACKAGES) -type d -not -name __pycache__)
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]' --config-settings editable_mode=strict
	touch $@

clean:
	rm -rf .venv build dist demo-kb *.egg-info .*_cache
