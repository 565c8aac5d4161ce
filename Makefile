PYTHON ?= python3
BIN := .venv/bin
ENGINE_TESTS := tests/public tests/student tests/storage
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: play serve quick test lint docs golden mutants benchmarks

play: .venv/has-solver
	@$(BIN)/blackjack play $(ARGS)

serve: .venv/has-solver .venv/has-web
	@$(BIN)/blackjack serve $(ARGS)

# The engine's own tests, lint and types. It needs no browser, JDK or Numba.
quick: .venv/has-quick
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy src/blackjack/__init__.py
	$(BIN)/pytest -q $(ENGINE_TESTS) --cov

# `quick` comes first, so that a new machine shows whether it installs all that it needs.
test: quick .venv/has-dev
	$(BIN)/mypy
	$(BIN)/python -m compileall -q src  # Once, even where Python is told to keep no bytecode.
	$(BIN)/python tests/compile_kernels.py
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadgroup $(addprefix --ignore ,$(ENGINE_TESTS))

lint: .venv/has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy

docs: .venv/has-docs
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs . build/manual
	@echo "Open build/manual/docs/index.html"

golden: .venv/has-quick
	$(BIN)/pytest -q tests/public --rewrite-golden

mutants: .venv/has-dev
	$(BIN)/python tests/mutants.py $(ARGS)

benchmarks: .venv/has-dev
	$(INSTALL) blackjack21 envpool open_spiel
	npm install --no-audit --no-fund
	for name in commands table kit grading server solver simulator planner envs coach; do $(BIN)/python benchmarks/$$name.py || exit; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml | $(BIN)/python
	@echo "Installing into .venv ($*) ..."
	@$(INSTALL) --editable '.[$*]'
	@touch $@
