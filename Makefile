PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The release that the tests are run with. On Linux, PyPI's build is several GB; PIP_FIND_LINKS or
# PIP_EXTRA_INDEX_URL can point pip to PyTorch's CPU build instead.
TORCH ?= torch==2.13.0
IN_PARALLEL := --numprocesses auto --maxprocesses 4
export ORT_DISABLE_TELEMETRY := 1

.PHONY: test quick test-lowest test-editors snapshots generated vsix benchmark

test: $(VENV)/pipeline
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/coherlint README.md CONTRIBUTING.md docs coherlint/model/MODEL_CARD.md
	$(BIN)/pytest $(IN_PARALLEL)

quick: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/pytest $(IN_PARALLEL) --ignore tests/trainer -m 'not editors and not slow'

# Between them, these tests use every dependency. They also show that none needs the train extra.
LOWEST_TESTS ?= tests/reference tests/released tests/test_benchmarks.py tests/rules/test_duplicate.py \
	tests/project/test_discovery.py tests/project/test_baseline.py tests/cli/test_commands.py \
	tests/lsp/test_hover.py

test-lowest: $(VENV)/lowest/installed
	$(VENV)/lowest/bin/pytest $(LOWEST_TESTS)

$(VENV)/lowest/installed: $(VENV)/installed
	$(PYTHON) -m venv --clear $(@D)
	$(BIN)/python scripts/lowest_versions.py > $(@D)/constraints.txt
	$(@D)/bin/pip install --quiet --no-compile --constraint $(@D)/constraints.txt --editable '.[dev]'
	touch $@

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-compile '$(TORCH)' --editable '.[train,dev]'
	touch $@

# spaCy's English pipeline is not on PyPI. conda-forge has it as a plain Python package.
$(VENV)/pipeline: $(VENV)/installed
ifneq ($(shell command -v micromamba),)
	micromamba create --quiet --yes --no-deps --prefix $(abspath $(VENV))/conda \
		--channel conda-forge spacy-model-en_core_web_sm
	cp -R $(VENV)/conda/en_core_web_sm* $(VENV)/lib/python3*/site-packages/
else
	$(BIN)/python -m spacy download en_core_web_sm
endif
	touch $@

snapshots: $(VENV)/installed
	$(BIN)/pytest --update-snapshots tests/reference tests/rules

generated: $(VENV)/installed
	$(BIN)/python scripts/generate.py

vsix:
	cd lsp/vscode && npm ci --silent && npm run --silent package

# Needs Node.js, micromamba, and Chromium on PATH or in CHROMIUM.
test-editors: $(VENV)/installed vsix .editors/sarif
	$(BIN)/pip install --quiet --editable '.[editors]'
	$(BIN)/pytest -m editors

.editors/sarif:
	micromamba create --quiet --yes --prefix $(CURDIR)/.editors --channel conda-forge nvim code-server actionlint shellcheck
	cd .editors && tar -xzf "$$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)" && mv package sarif

# Needs micromamba, and PAGES: see benchmarks/peers.py.
benchmark: export PATH := $(CURDIR)/.peers/coherlint/bin:$(PATH)
benchmark: $(VENV)/installed .peers/installed
	.peers/bin/python -m venv .peers/coherlint
	.peers/coherlint/bin/pip install --quiet .
	$(BIN)/python benchmarks/peers.py $(PAGES)
	$(BIN)/python benchmarks/network.py $(PAGES)
	$(BIN)/python benchmarks/scaling.py $(PAGES)

# The peers have an environment of their own, since spaCy starts slower where torch is installed.
.peers/installed:
	$(PYTHON) -m venv .peers
	.peers/bin/pip install --quiet textdescriptives==2.8.4 proselint==0.16.0
	micromamba create --quiet --yes --no-deps --prefix $(CURDIR)/.peers/conda \
		--channel conda-forge vale spacy-model-en_core_web_md
	cp -R .peers/conda/en_core_web_md* .peers/lib/python3*/site-packages/
	touch $@
