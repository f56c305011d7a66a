"""The input of every stage: a text, its tier and the earlier stages' results."""

from dataclasses import dataclass, field

from vouch.records import Assessment, Content, Tier, Version
from vouch.store.documents import versions
from vouch.store.vetting import assessments
from vouch.workspace import Workspace


@dataclass(frozen=True)
class Subject:
    """A text under vetting. Without a `version` it is only being tried, and no stage may store anything of it."""

    content: Content
    tier: Tier
    version: Version | None = None
    earlier: Assessment = field(default_factory=Assessment)

    @property
    def stored(self) -> bool:
        return self.version is not None


def stored_subject(ws: Workspace, version: Version) -> Subject:
    """Raises NotFoundError if the version was purged."""
    with ws.store.read() as db:
        content, earlier = versions.content_of(db, version.id), assessments.load_without_claims(db, version.id)
    return Subject(content, version.tier, version, earlier)
