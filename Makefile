PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: run test test-cluster lint models install lock bench soak fuzz

run: $(INSTALLED)
	@exec $(BIN)/vouch demo

# The linters and the models' preparation each leave a core idle. So do tests that wait on servers: hence a spare worker.
WORKERS = $(shell $(BIN)/python -c 'import os; print(min(4, os.cpu_count() + 1))')
test: $(INSTALLED)
	$(MAKE) --no-print-directory --jobs=2 lint models
	$(BIN)/pytest --numprocesses=$(WORKERS) --dist=loadfile --no-loadscope-reorder $(PYTEST_ARGS)

# The servers come from conda-forge through micromamba. With SERVERS= they are taken from PATH instead.
SERVERS ?= .servers
ON_POSTGRESQL := tests/cluster tests/store tests/search tests/released \
	tests/catalogue/test_replication.py tests/pipeline/test_run.py tests/backup/test_moving_stores.py tests/withdrawal/test_purge.py

test-cluster: $(INSTALLED) $(SERVERS)
	PATH="$(if $(SERVERS),$(abspath $(SERVERS))/bin:)$$PATH" \
		$(BIN)/pytest --database=postgresql --numprocesses=2 --dist=loadfile --no-loadscope-reorder \
		$(ON_POSTGRESQL) $(PYTEST_ARGS)

.servers:
	@command -v micromamba >/dev/null || { echo "Install micromamba, or see docs/cluster.md for SERVERS=."; exit 2; }
	micromamba create --yes --quiet --prefix '$(abspath $@)' --override-channels --channel conda-forge \
		postgresql=18 pgvector=0.8 redis-server=8 seaweedfs=4.18 docker-compose || { rm -rf $@; exit 1; }

# The secrets of docker-compose.yml. The file is never overwritten, since the volumes remember them.
.env:
	umask 077 && $(PYTHON) -c 'import base64, secrets, sys; \
		print("AIRFLOW_FERNET_KEY=" + base64.urlsafe_b64encode(secrets.token_bytes(32)).decode()); \
		print(*(f"{name}={secrets.token_hex(32)}" for name in sys.argv[1:]), sep="\n")' \
		POSTGRES_PASSWORD VOUCH_DB_PASSWORD AIRFLOW_DB_PASSWORD REDIS_PASSWORD S3_SECRET_KEY \
		AIRFLOW_PASSWORD AIRFLOW_SECRET_KEY AIRFLOW_JWT_SECRET > $@.partial && mv $@.partial $@

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint dbt/models dbt/tests/*.sql plugins/vouch/warehouse/dbt_starter

models: $(INSTALLED)
	PYTHONPATH=tests $(BIN)/python -m support.preparing

MANUALS ?= /usr/share/doc

bench: $(INSTALLED)
	$(BIN)/python tests/benchmarks/baseline.py '$(MANUALS)'
	$(BIN)/python tests/benchmarks/growth.py
	$(BIN)/python tests/benchmarks/scheduled.py '$(MANUALS)'

soak: $(INSTALLED)
	PYTHONPATH=tests $(BIN)/python -m faults.soak $(ARGS)

fuzz: $(INSTALLED)
	PYTHONPATH=tests nice $(BIN)/python -m fuzz.fuzzing $(ARGS)

install: $(INSTALLED)

# The lock lists every package, so --no-deps keeps gigabytes of CUDA out. On Linux, PyPI's torch needs them;
# PyTorch's own index has the CPU build, and pip tries it only when that build is not already at hand.
$(INSTALLED): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 14) else "Vouch needs Python 3.11 to 3.13: make PYTHON=python3.13")'
	@echo "Installing into .venv. The first time, this takes a few minutes."
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
ifeq ($(shell uname),Linux)
	$(BIN)/pip install --quiet --no-deps '$(TORCH)+cpu' 2>/dev/null \
		|| $(BIN)/pip install --quiet --no-deps '$(TORCH)+cpu' --index-url https://download.pytorch.org/whl/cpu
endif
	$(BIN)/pip install --quiet --no-deps --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q plugins
	touch $@

TORCH = $(shell grep '^torch==' requirements.lock)

# After changing the dependencies in pyproject.toml.
lock: $(INSTALLED)
	$(BIN)/pip install --quiet --editable '.[cluster,dev]'
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock
