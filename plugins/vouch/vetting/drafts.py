"""Check an assistant's draft, statement by statement, against what the asker may read. Nothing of it is stored."""

from collections.abc import Iterator

from vouch.errors import UsageError
from vouch.records import Claim, Span, User
from vouch.search.query import MAX_QUERY_CHARS
from vouch.search.retrieval import retrieve
from vouch.search.usage import note, reads
from vouch.text.sentences import sentences_of
from vouch.vetting.factcheck import FactChecker
from vouch.vetting.factcheck.pages import Page
from vouch.vetting.factcheck.statements import Statement
from vouch.vetting.factcheck.subject_match import Assertion
from vouch.workspace import Workspace

LONGEST_DRAFT_CHARS, MOST_STATEMENTS = 20_000, 100
_PAGES_READ = 8


def verify_draft(ws: Workspace, text: str, user: User | None, *, door: str = "cli") -> list[Claim]:
    """A claim for each sentence and table row, in order. Headings, questions and code state nothing."""
    if len(text) > LONGEST_DRAFT_CHARS:
        raise UsageError(f"A draft has at most {LONGEST_DRAFT_CHARS:,} characters. Check it in parts.")
    statements = list(_statements(Page("", text)))
    if not statements:
        raise UsageError("The draft has no statement to check.")
    if len(statements) > MOST_STATEMENTS:
        raise UsageError(f"A draft has at most {MOST_STATEMENTS} statements. Check it in parts.")
    claims, quoted = [], set()
    for statement in statements:
        wording = statement.spelled_out(statement.statement.text)
        query = f"{wording} {statement.label if statement.facts else ''}"[:MAX_QUERY_CHARS]
        pages = {match.served.document_id: match.served for match in retrieve(ws, query, user, _PAGES_READ).matches}
        checker = FactChecker(ws, among=frozenset(page.version_id for page in pages.values()), of_any_tier=True)
        claims.append(claim := checker.verify_one(statement))
        quoted |= {pages[evidence.document].version_id for evidence in claim.evidence}
    note(ws, reads(ws, user, sorted(quoted), door, "quoted"))
    return claims


def _statements(draft: Page) -> Iterator[Assertion]:
    """Each as if on a page about the last thing that was named, which is what "it" means."""
    subject = ""
    for node in draft.nodes:
        spans: list[Span] = []
        if node.kind == "heading":
            subject = node.span.of(draft.text)
        elif node.kind == "row":
            spans = [node.span] * (node.header != node.span)
        elif node.kind != "code":
            spans = list(sentences_of(draft.text, node.as_block()))
        for statement in (Statement(draft.text, span) for span in spans):
            if statement.keys and not statement.text.endswith(("?", ":")):
                facts, label = tuple(draft.facts_at(statement.span)), draft.label_at(statement.span)
                yield Assertion(statement, Page(subject, ""), facts, label)
                subject = " ".join(statement.lead.words) if statement.lead else subject
