PIXI_VERSION := 0.69.0
PIXI := .pixi/tool/bin/pixi
INSTALLED := .pixi/envs/default/.installed
KERNELS := python_impl/rexact/compilation/built/.complete
# The environment needs only its PATH, and `pixi run` would add most of a second to each command.
RUN := env -u R_HOME -u PYTHONDONTWRITEBYTECODE PYTHONNOUSERSITE=1 PATH="$(CURDIR)/.pixi/envs/default/bin:$$PATH"

.PHONY: setup parity gate test test-install bench lint

setup: $(KERNELS)

parity: setup
	@$(RUN) rparity run --out reports $(ARGS)

gate: setup
	@$(RUN) rparity run --recorded $(ARGS)

test: setup
	@$(RUN) pytest -n auto $(ARGS)

test-install: setup
	@$(RUN) pytest tests/install $(ARGS)

bench: setup
	@$(RUN) python -m benchmarks $(ARGS)

lint: $(INSTALLED)
	@$(RUN) ruff check .
	@$(RUN) ruff format --check .
	@$(RUN) mypy
	@$(RUN) actionlint

$(INSTALLED): pyproject.toml pixi.lock | $(PIXI)
	$(PIXI) install --locked
	@# The packages' own bytecode is stale once installed, and scripts run without writing any.
	-@$(RUN) python -W ignore -m compileall -qq -j0 -x '/tests?/' .pixi/envs/default/lib/python3.12 harness python_impl
	touch $@

$(KERNELS): $(INSTALLED) $(shell find python_impl/rexact/kernels python_impl/rexact/compilation -name '*.py')
	@$(RUN) python -m rexact.build
	@touch $@

$(PIXI):
	python3 -m venv .pixi/bootstrap
	.pixi/bootstrap/bin/pip install --quiet py-rattler==0.30.0
	.pixi/bootstrap/bin/python tools/install_pixi.py $(PIXI_VERSION) .pixi/tool
	rm -r .pixi/bootstrap
