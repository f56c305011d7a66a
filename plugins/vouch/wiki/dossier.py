"""All that a reviewer is shown of one document, at the command line and over HTTP alike."""

from dataclasses import dataclass
from typing import Any

from vouch.records import Sentence, User
from vouch.vetting.inspecting import Detail, flattened, inspect
from vouch.wiki import browsing, labelling
from vouch.workspace import Workspace


@dataclass(frozen=True)
class Dossier:
    """Only the served version has a summary."""

    detail: Detail
    labels: labelling.Labels
    summary: list[Sentence]

    def fields(self) -> dict[str, Any]:
        fields = flattened(self.detail) | {"summary": self.summary, "note": self.labels.note}
        return fields | ({"title": self.labels.title} if self.labels.title else {})


def dossier_of(ws: Workspace, user: User, reference: str, version: int | None = None) -> Dossier:
    detail = inspect(ws, user, reference, version)
    opened = browsing.open_document(ws, user, detail.document.id)
    is_served = opened.served and detail.version and opened.served.version_id == detail.version.id
    summary = browsing.summary_of(opened) if is_served else []
    return Dossier(detail, labelling.labels_of(ws, user, detail.document.id), summary)
