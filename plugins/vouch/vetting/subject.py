"""What a stage is given."""

from dataclasses import dataclass, field

from vouch.records import Assessment, Content, Tier, Version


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
