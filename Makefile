PYTHON ?= python3
BIN := .venv/bin

.PHONY: run install test check fitted

run: install
	$(BIN)/streamlit run dashboard/Home.py

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rebuilds core/laidline/methods/fitted from simulated papers.
fitted: install
	$(BIN)/python -m laidline.cli.refit

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@
