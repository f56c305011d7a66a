"""Links from Airflow to the dashboard. They carry no token: Airflow's users are not thereby Vouch's."""

from typing import Any

from airflow.plugins_manager import AirflowPlugin
from airflow.sdk import BaseOperatorLink

from vouch.records import Stage
from vouch.settings import find_home, load_settings

_MENU = {"Vouch dashboard": "", "Vouch review queue": "review", "Vouch wiki": "wiki"}


def _dashboard_url(page: str) -> str:
    settings = load_settings(find_home())
    return f"{(settings.dashboard_url or f'http://127.0.0.1:{settings.dashboard_port}').rstrip('/')}/{page}"


class _PageLink(BaseOperatorLink):
    """Airflow offers a global link on every task of every DAG, and hides it where its address is empty."""

    page = ""
    task_ids: frozenset[str] | None = None

    def get_link(self, operator: Any, *, ti_key: Any) -> str:
        is_ours = ti_key.dag_id.startswith(f"{load_settings(find_home()).airflow_prefix}_")
        wanted = is_ours and (self.task_ids is None or ti_key.task_id in self.task_ids)
        return _dashboard_url(self.page) if wanted else ""


class HealthLink(_PageLink):
    name = "Vouch health"


class ReviewLink(_PageLink):
    name = "Review queue"
    page = "review"
    task_ids = frozenset([*Stage, "index"])


class WikiLink(_PageLink):
    name = "Wiki"
    page = "wiki"
    task_ids = frozenset(["compile_wiki"])


class MetricsLink(_PageLink):
    name = "Metrics"
    page = "metrics"
    task_ids = frozenset(["review_bias", "build_data_docs", *(f"gate_{stage}" for stage in Stage)])


class QualityLink(_PageLink):
    name = "Quality"
    page = "quality"
    task_ids = frozenset(["ask_questions", "gate_answers"])


class QuarterlyLink(_PageLink):
    name = "Proposals"
    page = "quarterly"
    task_ids = frozenset(["propose"])


class VouchPlugin(AirflowPlugin):
    name = "vouch"

    def __init__(self) -> None:
        # With no `url_route` a link opens a tab of its own; sign-in does not work in Airflow's iframe. Several links
        # make a menu, which matters: Airflow 3.3 draws a lone one as a button that does nothing.
        self.external_views = [
            {"name": name, "href": _dashboard_url(page), "destination": "nav"} for name, page in _MENU.items()
        ]
        self.global_operator_extra_links = [
            HealthLink(),
            ReviewLink(),
            WikiLink(),
            MetricsLink(),
            QualityLink(),
            QuarterlyLink(),
        ]
