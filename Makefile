PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Tests wait on their servers for much of the time, so more workers than cores is quicker.
WORKERS ?= 4
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --quiet --dist loadfile

.PHONY: help demo check test test-all lint install bench

help:
	@echo "make demo     watch the alarm judge a real cooking test and a real fire"
	@echo "              (with STAY=1, it stays up and shows the fire on the live page)"
	@echo "make install  put the hearthwatch command in $(BIN)"
	@echo "make check    run the quick tests that need no server"
	@echo "make test     run all but the slowest tests"
	@echo "make test-all run every test, as CI does"
	@echo "make lint     check style, types and import layers"
	@echo "make bench    measure speed and memory beside a textbook server"

demo: .venv/.installed
	@$(BIN)/hearthwatch demo $(if $(STAY),--stay)
	@echo "   To use these commands here, first run: . $(BIN)/activate"

install: .venv/.installed

check: .venv/.installed-dev
	$(PYTEST) --numprocesses 2 -m 'not server and not slow'

test: .venv/.installed-dev
	$(PYTEST) --numprocesses $(WORKERS) -m 'not slow'

test-all: .venv/.installed-dev
	$(PYTEST) --numprocesses $(WORKERS)

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Try: make $(MAKECMDGOALS) PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Hearthwatch into .venv ..."
	@$(INSTALL) --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Hearthwatch and its development tools into .venv ..."
	@$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/.installed
