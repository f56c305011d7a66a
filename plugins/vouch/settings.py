"""Settings, from `vouch.toml` and then from `VOUCH_<NAME>` variables, which win."""

import difflib
import os
import re
import tomllib
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import chardet
import platformdirs
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, ValidationInfo, field_validator

from vouch.errors import UsageError

_CREDENTIALS = re.compile(r"://[^/]*@")
# A database's password may hold a slash, or be one of libpq's parameters.
_DATABASE_LOGIN = re.compile(r"(postgres[\w+]*://)[^/:]*:.*@")
_PASSWORD_PARAMETER = re.compile(r"([?&](?:ssl)?password=)[^&]+")
_SECRETS = ("llm_key", "webhook_url", "smtp_url", "smtp_password")
_EMAIL = re.compile(r"[\w.+'=-]+@[\w.-]+", re.ASCII)
# Lines copied from a web page have no-break spaces, which YAML and TOML do not take for spaces.
_BEFORE_VALUE = re.compile(r"^[ \xa0-]*+(?:\w++[ \xa0]*+[:=][ \xa0]*+)?", re.MULTILINE)


class Settings(BaseModel):
    """Each description is that setting's line in the manual."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, protected_namespaces=())

    time_zone: str = Field(default="UTC", description="The zone of the schedule and of calendar days.")
    now: datetime | None = Field(default=None, description="A fixed ISO time to act at, for replays and tests.")
    database_url: str | None = Field(default=None, description="A PostgreSQL URL, for several machines.")
    blob_url: str | None = Field(
        default=None, description="An fsspec URL for raw bytes, Parquet, the warehouse and the wiki's files."
    )
    embedding_workers: int = Field(
        default=1, ge=1, description="Celery workers that share an ingest's model stages and indexing."
    )

    allow_private_hosts: bool = Field(
        default=False, description="Allow private and loopback sources, and plain HTTP for verified ones there."
    )
    host_delay_s: float = Field(default=1, ge=0, description="The pause between requests to one host.")
    fetch_deadline_s: float = Field(default=60, gt=0, description="The time that one request may take in all.")
    max_document_mb: float = Field(default=50, gt=0, description="The largest reply or file, in MiB, decompressed.")
    parallel_fetches: int = Field(default=10, ge=1, description="Requests under way at a time, in all.")
    contact: str | None = Field(
        default=None,
        pattern=r"^[!-'*-~]{1,200}$",
        description="An email address or URL for the User-Agent, at which hosts can reach you.",
    )
    groups_claim: str = Field(default="groups", description="The claim of a single sign-on that lists a user's groups.")

    bias_threshold: float = Field(default=0.7, ge=0, le=1, description="The overall bias above which tiers matter.")
    bias_rise: float = Field(default=0.4, gt=0, le=1, description="The rise over the served version that holds.")
    fact_checks_per_document: int = Field(
        default=12, ge=1, description="The most claims of one version that the fact check puts to its models."
    )
    drastic_change: float = Field(default=0.5, gt=0, le=1, description="The share of changed text that holds.")

    graph_budget_s: float = Field(
        default=120, ge=0, description="The time that a run may spend finding entities; the next run does the rest."
    )

    embedding_model: str = Field(
        default="sentence-transformers/all-MiniLM-L6-v2", description="A sentence-transformers name or folder."
    )
    nli_model: str = Field(
        default="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", description="The fact check's inference model."
    )
    reranker_model: str = Field(default="cross-encoder/ms-marco-MiniLM-L6-v2", description="Ranks answers.")
    reader_model: str = Field(default="deepset/tinyroberta-squad2", description="Finds an answer in a passage.")
    ner_model: str = Field(default="dslim/bert-base-NER", description="Finds names, for the wiki and in shared memory.")
    model_folder: Path | None = Field(
        default=None, description="Replaces the hub: a folder that holds each model under its name, as `OWNER/MODEL`."
    )
    model_runtime: Literal["auto", "reference"] = Field(
        default="auto", description="`auto` uses ONNX Runtime on CPUs where it agrees with the reference."
    )
    model_threads: int = Field(default=0, ge=0, description="Threads for inference; 0 means one a core.")
    model_cache: Path = Field(
        default_factory=lambda: platformdirs.user_cache_path("vouch") / "models",
        description="Where prepared models are kept, for all of a user's workspaces.",
    )

    llm_url: str | None = Field(default=None, description="An OpenAI-compatible base URL, which ends in `/v1`.")
    llm_model: str | None = Field(default=None, description="The language model that words answers there.")
    llm_key: SecretStr | None = Field(default=None, description="That endpoint's key, if it needs one. Never shown.")
    llm_deadline_s: float = Field(default=60, gt=0, description="The time that the language model may take in all.")
    llm_max_tokens: int = Field(default=4_000, ge=1, description="The longest reply to ask for, reasoning included.")

    backup_url: str | None = Field(
        default=None, description="A folder or an fsspec URL for scheduled backups. Without it, none are made."
    )
    backups_kept: int = Field(default=7, ge=1, description="How many scheduled backups stay; older ones are deleted.")
    archive_after_days: int = Field(
        default=90, ge=0, le=36_500, description="The age at which a superseded version's text is compressed."
    )

    dbt_project: Path | None = Field(default=None, description="The team's own dbt project, from `vouch dbt init`.")
    dbt_deadline_s: float = Field(default=600, gt=0, description="The time that a build of that project may take.")
    expectations_folder: Path | None = Field(default=None, description="The team's own copy of the gates' suites.")
    airflow_port: int = Field(default=8080, ge=1, le=65535, description="Airflow's port under `vouch up`.")
    dashboard_port: int = Field(default=8501, ge=1, le=65535, description="The dashboard's port.")
    airflow_url: str | None = Field(default=None, description="The Airflow that Run now triggers; `vouch up` sets it.")
    airflow_prefix: str = Field(
        default="vouch", pattern=r"^[a-z][a-z0-9_-]*$", description="What the ids of this workspace's DAGs start with."
    )
    airflow_user: str = Field(default="admin", description="Who signs in there.")
    airflow_password: SecretStr | None = Field(default=None, description="That user's password. Never shown.")
    dashboard_url: str | None = Field(default=None, description="Where Airflow links to, if not the local dashboard.")

    webhook_url: SecretStr | None = Field(default=None, description="Where to post the digest and alerts. Never shown.")
    smtp_url: str | None = Field(
        default=None, description="The mail server: `smtp://HOST:587` for STARTTLS, or `smtps://HOST:465` for TLS."
    )
    smtp_user: str | None = Field(default=None, description="The name to log in to the mail server with.")
    smtp_password: SecretStr | None = Field(default=None, description="That user's password. Never shown.")
    email_to: str | None = Field(default=None, description="Who gets the digest and alerts, separated by commas.")
    email_from: str | None = Field(default=None, description="The sender's address, if not the first of `email_to`.")
    delivery_deadline_s: float = Field(default=15, gt=0, description="The wait for a webhook or mail server to reply.")
    keep_logs_days: int = Field(default=30, ge=1, description="How long Airflow's logs and runs are kept.")
    keep_history_days: int = Field(
        default=400, ge=100, description="How long gate results, step times and unchanged fetches are kept."
    )

    api_port: int = Field(default=8000, ge=1, le=65535, description="The port of the HTTP API and of MCP over HTTP.")
    api_max_request_mb: float = Field(default=2, gt=0, description="The largest request body, in MiB.")
    api_requests_per_minute: int = Field(default=6000, ge=1, description="What one user may send to one server.")
    api_parallel_requests: int = Field(
        default=4, ge=1, description="Answers that a server works on at a time, and as many searches. Others queue."
    )
    api_max_queued: int = Field(default=200, ge=0, description="Requests that may wait in one queue of a server.")
    api_origins: str | None = Field(
        default=None, description="Origins that may call `/mcp` besides loopback ones, separated by commas."
    )

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError("not an IANA time zone, such as Europe/Paris") from None
        return name

    @field_validator("now")
    @classmethod
    def _in_utc(cls, time: datetime | None) -> datetime | None:
        return time and (time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC))

    @field_validator("llm_url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        parts = urlsplit(url or "")
        if url and not (parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()):
            raise ValueError("not a base URL, such as http://localhost:11434/v1")
        return url

    @field_validator("llm_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        plain = key.get_secret_value().strip() if key else ""
        if not (plain.isascii() and plain.isprintable()):
            raise ValueError("a key has only printable ASCII characters")
        return SecretStr(plain) if plain else None

    @field_validator("webhook_url")
    @classmethod
    def _secret_web_address(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not _is_address(url.get_secret_value(), "http", "https"):
            raise ValueError("not a URL, such as https://chat.example/hooks/KEY")
        return url or None

    @field_validator("smtp_url")
    @classmethod
    def _mail_server(cls, url: str | None) -> str | None:
        if url and ("@" in url or not _is_address(url, "smtp", "smtps")):
            raise ValueError("not like smtp://mail.example:587; a login goes in `smtp_user` and `smtp_password`")
        return url

    @field_validator("email_to", "email_from")
    @classmethod
    def _mail_addresses(cls, given: str | None, info: ValidationInfo) -> str | None:
        addresses = [each.strip(" ") for each in (given or "").split(",") if each.strip(" ")]
        if not all(map(_EMAIL.fullmatch, addresses)) or (info.field_name == "email_from" and len(addresses) > 1):
            raise ValueError("not a bare address, such as ops@example.org")
        return ",".join(dict.fromkeys(addresses)) or None

    def shown(self) -> dict[str, Any]:
        """The values as JSON types, without secrets or the passwords inside URLs."""
        values = self.model_dump(mode="json")
        return {k: without_credentials(v) if isinstance(v, str) else v for k, v in values.items()}


def without_credentials(url: str) -> str:
    url = _DATABASE_LOGIN.sub(r"\1***@", _PASSWORD_PARAMETER.sub(r"\1***", url))
    return _CREDENTIALS.sub("://***@", url)


def _is_address(url: str, *schemes: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in schemes and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:  # Its message quotes the address, which may be a secret.
        return False


def find_home(given: Path | None = None) -> Path:
    return Path(given or os.environ.get("VOUCH_HOME") or platformdirs.user_data_path("vouch")).expanduser().resolve()


def read_config_text(path: Path) -> str:
    """A file that people edit, however their editor saved it."""
    data = path.read_bytes()
    encoding = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1, prefer_superset=True
    )["encoding"]
    text = data.decode(encoding or "utf-8", "replace").replace("\r\n", "\n").replace("\r", "\n")
    return _BEFORE_VALUE.sub(lambda found: found[0].replace("\xa0", " "), text)


def load_settings(home: Path, **overrides: Any) -> Settings:
    path = home / "vouch.toml"
    try:
        values = tomllib.loads(read_config_text(path)) if path.exists() else {}
    except (tomllib.TOMLDecodeError, OSError) as error:
        raise UsageError(f"{path} cannot be read: {error}. Correct or remove it.") from None
    variables = {name: value for name in Settings.model_fields if (value := os.environ.get(f"VOUCH_{name.upper()}"))}
    try:
        return Settings(**values | variables | overrides)
    except ValidationError as error:
        raise UsageError("\n".join(_explain(problem, path, variables) for problem in error.errors())) from None


def _explain(problem: Any, path: Path, variables: dict[str, str]) -> str:
    name = str(problem["loc"][0])
    if problem["type"] == "extra_forbidden":
        close = difflib.get_close_matches(name.lower(), Settings.model_fields, 1)
        return f"{path}: there is no setting `{name}`." + (f" Did you mean `{close[0]}`?" if close else "")
    where = f"VOUCH_{name.upper()}" if name in variables else f"{path}: `{name}`"
    given = "wrong" if name in _SECRETS else without_credentials(repr(problem["input"]))
    return f"{where} is {given}: {problem['msg'].removeprefix('Value error, ')}."
