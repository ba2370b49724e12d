PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint notebook reference

demo: .venv/core.installed
	@$(BIN)/paper-explorer search "making a model forget some of its training data" -k 3 --index seeds

test: .venv/dev.installed
	$(BIN)/pytest -n auto --maxprocesses 4

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

notebook: .venv/notebook.installed
	$(BIN)/jupyter lab notebooks

reference: .venv/dev.installed
	$(BIN)/python -m tests.reference

$(BIN)/python:
	@echo "Making a Python environment in .venv"
	@$(PYTHON) -m venv .venv

.venv/%.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing the libraries, which takes a few minutes. To watch: tail -f .venv/pip.log"
	@$(BIN)/python -m pip install --disable-pip-version-check -c constraints.txt -e ".$(if $(filter core,$*),,[$*])" \
		> .venv/pip.log 2>&1 || { cat .venv/pip.log >&2; exit 1; }
	@$(BIN)/python -m compileall -q explorer
	@touch $@
