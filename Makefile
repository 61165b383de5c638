PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	rm -rf demo
	$(BIN)/autograder demo demo

test: .venv/tools
	$(BIN)/pytest -n auto

# mypy and import-linter read the folders as the wheel lays them out.
STAGE ?= build/lint
lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf $(STAGE)/autograder && mkdir -p $(STAGE)
	cp -R autograder $(STAGE) && cp -R reference problems templates $(STAGE)/autograder
	cp -R pyproject.toml benchmarks $(STAGE)
	cd $(STAGE) && $(CURDIR)/$(BIN)/mypy autograder benchmarks && $(CURDIR)/$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[paper]'
	$(BIN)/python -m compileall -q autograder reference problems
	touch $@

.venv/tools: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
