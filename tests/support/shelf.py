"""Put texts into service without vetting them, for the tests of what reads the index."""

from vouch.catalogue.sync import sync
from vouch.records import Content, Decision, Effect, Finding, Outcome, Stage, StageResult, Tier
from vouch.search.indexer import index_documents
from vouch.store.documents import documents, versions
from vouch.store.vetting import assessments, decisions


def shelve(bench, name, text, source="library", tier="verified", masked=None, published_at=None, **entry):
    """Serve `text`, whose first line is its title, as the next version of `name`. Returns the document's id."""
    ws, url = bench.ws, f"https://{source}.example/{name}"
    if source not in bench.sources:
        bench.add_source(source, f"https://{source}.example/", tier=tier, **entry)
    sync(ws)
    content = Content(text.partition("\n")[0].lstrip("# "), text, published_at=published_at)
    masks = []
    if masked:
        start = text.index(masked)
        masks.append(Finding(Stage.SANITISE, "quoted_attack", start, start + len(masked), "Quoted.", Effect.MASK))
    with ws.store.write() as db:
        document_id = documents.ensure(db, source, url, ws.now())
        version = versions.add(db, document_id, content, Tier(tier), versions.Arrival(url, ws.now()))
        for stage, findings in ((Stage.SANITISE, tuple(masks)), (Stage.REVIEW, ())):
            run = assessments.StageRun(stage, "test", 0, ws.now(), gated=True)
            assessments.save(db, version.id, StageResult(findings), run)
        decisions.record(db, version, Decision(Outcome.ADMIT), ws.now(), operator="tester")
    index_documents(ws, [document_id])
    return document_id
