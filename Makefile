PYTHON ?= python3
BIN := .venv/bin

.PHONY: run install test check fitted

run: install
	$(BIN)/streamlit run dashboard/Home.py

install: .venv/installed

# Three workers fill two cores, since the tests in a browser often wait.
test: .venv/installed-dev
	$(BIN)/pytest -n 3 --dist loadfile

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rebuilds core/laidline/methods/fitted from simulated papers.
fitted: install
	$(BIN)/python -m laidline.cli.refit

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info[:2] <= (3, 14) else "Laidline needs Python 3.11 to 3.14. The launchers bring their own.")'
	$(BIN)/python -c 'import sys, pip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@
