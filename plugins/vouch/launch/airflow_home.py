"""The Airflow installation inside a workspace: its folder, secrets, configuration and commands."""

import base64
import json
import secrets
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from vouch.errors import UsageError
from vouch.launch.addresses import Address
from vouch.launch.programs import child_environment, python_module
from vouch.launch.supervisor import Program, Supervisor
from vouch.resources import shipped
from vouch.settings import Settings
from vouch.store.files.atomic import replace_file

USER = "admin"

# Each task is a fork of one process that has these loaded. Otherwise every gate spends seconds on imports.
_PRELOADED = (
    "airflow.executors.local_executor",
    "airflow.sdk.execution_time.supervisor",
    "airflow.sdk.execution_time.task_runner",
    "airflow.dag_processing.dagbag",
    "vouch_airflow",
    "vouch.pipeline.tasks",
    "vouch.intake.fetcher",
    "vouch.vetting.dry_run",
    "great_expectations",
)


class AirflowHome:
    """Creates the folder and the secrets if they are missing."""

    def __init__(self, home: Path, settings: Settings, address: Address, dashboard_url: str) -> None:
        self.folder = home / "airflow"
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self.password = _kept_secrets(self.folder / "passwords.json", {USER: secrets.token_hex(8)})[USER]
        # The user's own Airflow variables could point this one at their database, or open it to the network.
        variables = child_environment(home, address.host)
        inherited = {name: value for name, value in variables.items() if not name.startswith("AIRFLOW")}
        options = {
            f"AIRFLOW__{name.replace('.', '__').upper()}": str(value)
            for name, value in self._options(settings, address).items()
        }
        ours = {"AIRFLOW_HOME": str(self.folder), "VOUCH_DASHBOARD_URL": dashboard_url, "VOUCH_AIRFLOW_PREFIX": "vouch"}
        self.env = inherited | options | ours

    def program(self, *arguments: str) -> Program:
        return Program(f"airflow-{arguments[0]}", python_module("airflow", *arguments), self.env, self.folder)

    def migrate(self, supervisor: Supervisor) -> None:
        """Create or upgrade Airflow's database, unless this version of Airflow has done so."""
        stamp = self.folder / f"migrated-{version('apache-airflow-core')}"
        if not (stamp.exists() and (self.folder / "airflow.db").exists()):
            stamp.unlink(missing_ok=True)
            supervisor.run(self.program("db", "migrate"))
            stamp.touch()

    def _options(self, settings: Settings, address: Address) -> dict[str, object]:
        keys = {
            "core.fernet_key": base64.urlsafe_b64encode(secrets.token_bytes(32)).decode(),
            "api.secret_key": secrets.token_urlsafe(32),
            "api_auth.jwt_secret": secrets.token_urlsafe(64),
        }
        return {
            **_kept_secrets(self.folder / "keys.json", keys),
            "core.simple_auth_manager_users": f"{USER}:admin",
            "core.simple_auth_manager_passwords_file": self.folder / "passwords.json",
            "api.host": address.host,
            "api.port": address.port,
            "api.instance_name": "Vouch",
            "core.execution_api_server_url": f"{address.url}/execution/",
            "core.hostname_callable": "socket.gethostname",
            # Named here, not left to airflow.cfg, so that a workspace can be moved or copied.
            "database.sql_alchemy_conn": f"sqlite:///{self.folder / 'airflow.db'}",
            "logging.base_log_folder": self.folder / "logs",
            "logging.dag_processor_child_process_log_directory": self.folder / "logs" / "dag_processor",
            "logging.colored_console_log": False,
            "logging.namespace_levels": "http.access=WARNING",
            "core.dags_folder": shipped("dags"),
            "core.load_examples": False,
            "core.dags_are_paused_at_creation": False,
            "core.executor": "LocalExecutor",
            "core.parallelism": settings.parallel_fetches + 3,
            "core.max_active_tasks_per_dag": settings.parallel_fetches + 3,
            "core.max_map_length": 100_000,
            "scheduler.mp_start_method": "forkserver",
            "scheduler.mp_forkserver_preload": ",".join(_PRELOADED),
            "scheduler.scheduler_idle_sleep_time": 0.5,
            # Tasks that were cut off by a stop resume within a minute, not five.
            "scheduler.orphaned_tasks_check_interval": 20,
            "dag_processor.min_file_process_interval": 300,
            # Models keep every core busy, and Airflow's defaults take a slow answer for a failure.
            "workers.execution_api_timeout": 60,
            "core.dagbag_import_timeout": 120,
            "dag_processor.dag_file_processor_timeout": 180,
        }


def _kept_secrets(path: Path, fresh: Mapping[str, str]) -> dict[str, str]:
    """The secrets in `path`, which gets `fresh` the first time and is never readable by others."""
    if not path.exists():
        replace_file(path, json.dumps(fresh).encode(), overwrite=False)
    path.chmod(0o600)
    try:
        kept = json.loads(path.read_bytes())
        return {name: kept[name] for name in fresh}
    except (ValueError, KeyError, TypeError):
        raise UsageError(f"{path} is damaged. Delete it, and new secrets will be made.") from None
