# Needs only Python 3.15 or later. ARGS goes to the server or to pytest: make run ARGS="--port 8080"
PYTHON ?= $(or $(shell for name in python3 python3.15 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null && echo $$name && break; done), \
	$(error wsdreview needs Python 3.15 or later. Name yours with PYTHON=/path/to/python))
VENV ?= .venv
BIN = $(VENV)/bin
PIP = $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: install run test lint

install: $(VENV)/installed

run: install
	@$(BIN)/python -m corpus.fetch_model
	@exec $(BIN)/python manage.py serve $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings
	$(BIN)/mypy

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing into $(VENV). The first time takes a minute or two."
	$(PIP) --editable .
	@touch $@

$(VENV)/installed-dev: requirements-dev.txt $(VENV)/installed
	$(PIP) --requirement requirements-dev.txt
	@touch $@
