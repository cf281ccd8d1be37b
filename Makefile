PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
ESLINT := node_modules/.package-lock.json

.PHONY: run test lint lock

run: $(INSTALLED)
	$(BIN)/xiawen serve

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED) $(ESLINT)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

# Keeps the versions already pinned. To upgrade them all, delete requirements.txt first.
lock: | $(BIN)/pip
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --extra dev \
		--no-annotate --custom-compile-command "make lock" --output-file requirements.txt

$(INSTALLED): requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --requirement requirements.txt
	$(BIN)/pip install --no-deps --editable .
	touch $@

$(ESLINT): package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Xiawen needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
