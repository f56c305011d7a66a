"""A git repository, at a branch or a tag."""

from collections.abc import Iterator
from functools import partial

from vouch.catalogue.places import file_url, repository_home
from vouch.intake.attempts import Attempt, Cause, FetchError, Result
from vouch.intake.formats import FORMATS_VERSION
from vouch.intake.kinds import files
from vouch.intake.repository import Repository
from vouch.intake.visit import Visit
from vouch.records import sha256
from vouch.store.intake.fetches import UrlState


def attempts(visit: Visit) -> Iterator[Attempt]:
    source, home = visit.source, f"{repository_home(visit.source.url)}/"
    if not visit.may_request(home):
        raise FetchError(Cause.OUT_OF_SCOPE, "It was not requested: it is blocked in sources.yml.")
    repository = Repository(source, visit.ws.settings)
    commit, known = repository.head(), files.active(visit)
    # A reinstated document has no stamp, and must be read again.
    if visit.state_of(home).stamp == _stamp(visit, commit) and all(visit.state_of(url).stamp for url in known):
        yield from (files.as_before(visit, url) for url in known)
        return
    with repository.at(commit) as (commit, blobs):
        paths = {file_url(source.url, path): path for path in files.documents_among(visit, blobs)}
        paths = {
            url: path for url, path in paths.items() if not (source.allow or visit.blocked) or visit.may_request(url)
        }
        sample = dict(list(paths.items())[: source.max_documents]) if visit.is_trial else paths
        repository.download(
            {blobs[path] for url, path in sample.items() if not files.is_current(visit, url, blobs[path])}
        )
        listed = {
            url: files.Listed(
                path,
                partial(str, blobs[path]),
                partial(repository.read, blobs[path]),
                file_url(source.url, path, commit),
            )
            for url, path in sample.items()
        }
        yield from files.follow(visit, listed)
    state = UrlState(stamp=_stamp(visit, commit), recipe=visit.recipe)
    yield Attempt(home, Result.LISTED, state=state, backlog=len(paths) - len(sample))


def _stamp(visit: Visit, commit: str) -> str:
    """Of everything that decides which files are read."""
    tombstones = sorted({each.id for each in visit.known.values() if each.tombstoned})
    return sha256(
        repr([commit, FORMATS_VERSION, visit.blocked, visit.source.include, visit.source.exclude, tombstones])
    )
