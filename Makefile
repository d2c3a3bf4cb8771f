PYTHON ?= python$(shell cat .python-version)
EXTRAS ?= dev
BIN := .venv/bin
INSTALLED := .venv/installed-$(EXTRAS)
# xdist would keep the files with the fewest tests for last. Those are the longest, and would leave a core idle.
IN_PARALLEL := -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

.PHONY: demo test test-slow test-packaging test-dashboards test-soak test-oldest lint format

demo: $(INSTALLED)
	@if [ -d demo/simulated ]; then rm -rf demo; fi
	$(BIN)/fraudmart demo
	@echo "To have those commands: . .venv/bin/activate"

test: $(INSTALLED)
	$(BIN)/pytest -q $(IN_PARALLEL)

test-slow: $(INSTALLED)
	$(BIN)/pytest -q $(IN_PARALLEL) -m "slow and not soak"

test-packaging: $(INSTALLED)
	$(BIN)/pytest -q -n auto --maxprocesses 2 -m "packaging and not slow and not soak"

test-dashboards: .venv/installed-$(EXTRAS),postgres .venv/superset/installed
	SUPERSET_PROGRAMS=.venv/superset/bin $(BIN)/pytest -q -s -m superset tests/connectors

test-soak: $(INSTALLED)
	$(BIN)/pytest -q -s -m soak

test-oldest: $(INSTALLED)
	$(BIN)/uv venv -q --clear --python $(BIN)/python .venv/oldest
	$(BIN)/uv pip install -q --python .venv/oldest --resolution lowest-direct -e .
	$(BIN)/uv pip install -q --python .venv/oldest -e ".[$(EXTRAS)]"
	.venv/oldest/bin/pytest -q $(IN_PARALLEL)

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/sqlfmt --check dbt_project warehouse
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(BIN)/sqlfmt dbt_project warehouse

.venv/superset/installed: scripts/superset_requirements.txt | $(INSTALLED)
	$(BIN)/uv venv -q --clear --python '>=3.10,<3.13' .venv/superset
	$(BIN)/uv pip install -q --python .venv/superset --requirement $<
	touch $@

.venv/installed-%: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[$*]"
	touch $@
