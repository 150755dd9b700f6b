# make site                  builds the example game
# make site SOURCES=folder   builds Horus Heresy from the five source files in that folder
# make site PROJECT=folder   builds a project of your own
# make heresy                fetches and builds the whole of Horus Heresy; SOURCES=folder adds the five source files
PYTHON ?= python3
PROJECT ?= $(if $(SOURCES),heresy,example)
OUT ?= _site
BIN := .venv/bin
NODE := .venv/node/node_modules

.PHONY: site heresy test quick lint lint-scripts bench clean

site: .venv/.installed
	@$(BIN)/rulekb build -p "$(PROJECT)" $(if $(SOURCES),--sources "$(SOURCES)") -o "$(OUT)"

heresy: .venv/.installed
	@$(BIN)/rulekb fetch -p heresy-complete
	@$(BIN)/rulekb build -p heresy-complete $(if $(SOURCES),--sources "$(SOURCES)") -o "$(OUT)"

test: .venv/.installed-test
	$(BIN)/pytest -n auto --dist worksteal

quick: .venv/.installed-test
	$(BIN)/pytest -n auto --dist worksteal -m "not slow"

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

lint-scripts: .venv/.installed-node
	NODE_PATH=$(NODE) $(NODE)/.bin/eslint site/rulekb_site/assets

bench: .venv/.installed-test
	$(BIN)/python benchmarks/run.py $(if $(CORPUS),--corpus "$(CORPUS)") $(PARTS)

clean:
	rm -rf .venv _site

.venv/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rulekb needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	@touch $@

.venv/.installed-node: .venv/.installed
	npm install --silent --no-package-lock --prefix .venv/node axe-core@4 eslint@9 @eslint/js@9 globals@16
	@touch $@

.venv/.installed-%: .venv/.installed
	$(BIN)/pip install --quiet --disable-pip-version-check -e ".[$*]"
	@touch $@
