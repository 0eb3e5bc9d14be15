PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed

.PHONY: install demo test test-slow integration check bench lock

install: $(READY)

$(READY): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tieout needs Python 3.11 or later: make PYTHON=...")'
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/python -m pip install --quiet uv; }
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirement requirements.lock --editable .
	touch $@

demo: $(READY)
	$(BIN)/tieout demo

test: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m 'not slow and not integration'

test-slow: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m slow

integration: $(READY)
	$(BIN)/pytest -m integration

check: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m benchmarks.build --tenfold
	$(BIN)/python -m benchmarks.tranche
	$(BIN)/python -m benchmarks.tasks
	$(BIN)/python -m benchmarks.environment
	$(BIN)/python -m benchmarks.server
	$(BIN)/python -m benchmarks.screens
	$(BIN)/python -m benchmarks.steering

lock: $(READY)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		--output-file requirements.lock pyproject.toml
