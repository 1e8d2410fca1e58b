PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint smoke

demo: .venv/base
	$(BIN)/vivalex annotate examples/case.txt --format text

test: .venv/dev
	$(BIN)/python -m pytest

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

smoke: .venv/dev
	$(BIN)/python -m spacy project run smoke

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/base: setup.cfg | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet .
	touch $@

.venv/dev: setup.cfg | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet torch==2.13.0
	$(BIN)/python -m pip install --quiet --editable ".[train,spark,dev]"
	touch $@ .venv/base
