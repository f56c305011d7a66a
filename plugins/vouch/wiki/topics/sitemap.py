"""Where authors filed each page: in which manual, and under which breadcrumbs, folders or chapter."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote, urlsplit

from vouch.records import BREADCRUMBS, MENU_LABEL, SITE_NAME
from vouch.store.access import serving
from vouch.store.database import chunks
from vouch.store.wiki import filing
from vouch.store.wiki.filing import Filed
from vouch.text.language import language_of
from vouch.wiki.labels import without_number
from vouch.wiki.topics.products import product_of
from vouch.workspace import Workspace

Path = tuple[str, ...]
ReadTexts = Callable[[Sequence[Filed]], list[str]]

_SAMPLE, _VERSIONS_A_READ = 40, 200
_INDEX_PAGES = ("index", "_index", "readme", "")
_VERSION = re.compile(r"v?\d+(?:\.[\dx]+)*|latest|stable|current")
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?")
_CHAPTER_NUMBER = re.compile(r"(?:[A-Z][a-z]+ (\d+)|(\d+)(?:\.\d+)+)\.? ")
# A first level that holds this share of a manual, such as "Docs", sets nothing apart.
_NEARLY_ALL = 0.8
_FEWEST_IN_A_MANUAL = 10


@dataclass(frozen=True)
class Page:
    """`trail` is the labels above it. If it heads a part of its manual, that part's label is the last of them.

    `edition_of` is the document of which it is another version or a translation.
    """

    document_id: str
    source_id: str
    title: str
    product: str = ""
    trail: Path = ()
    heads: bool = False
    edition_of: str | None = None
    length_chars: int = 0


def read_sitemap(ws: Workspace) -> dict[str, Page]:
    """Every page that is served to everyone, by document."""

    def read(filed: Sequence[Filed]) -> list[str]:
        with ws.store.read() as db:
            texts = serving.served_texts(db, [each.version_id for each in filed], None)
        return [texts[each.version_id].text if each.version_id in texts else "" for each in filed]

    with ws.store.read() as db:
        by_source = filing.by_source(db)
    pages: dict[str, Page] = {}
    originals: dict[tuple[str, Path], str] = {}
    # The newest version comes first, and then the largest source, so that the others are its editions.
    for source_id in sorted(
        by_source, key=lambda key: (_newest_first(by_source[key][0].edition), -len(by_source[key]))
    ):
        paths = _relative_paths(by_source[source_id])
        editions = _editions(paths, read)
        own = {each: _without_edition(path, editions) for each, path in paths.items() if each not in editions}
        for product, manual in _manuals(own, read):
            for (each, path), page in zip(manual.items(), _filed_pages(manual), strict=True):
                first = originals.setdefault((product.casefold(), path), each.document_id) if product else None
                is_edition = first and first in pages and pages[first].source_id != source_id
                pages[each.document_id] = replace(
                    page, product=product, length_chars=each.length_chars, edition_of=first if is_edition else None
                )
        for each, original in editions.items():
            page = pages[original.document_id]
            pages[each.document_id] = replace(
                page, document_id=each.document_id, heads=False, edition_of=page.edition_of or page.document_id
            )
    return pages


def _newest_first(version: str | None) -> list[float]:
    return [-float(number) for number in re.findall(r"\d+", version or "")] or [float("-inf")]


def _relative_paths(filed: Sequence[Filed]) -> dict[Filed, Path]:
    paths = {each: tuple(unquote(urlsplit(each.url).path).split("/")) for each in filed}
    shared = 0
    while all(len(path) > shared + 1 for path in paths.values()) and len({p[shared] for p in paths.values()}) == 1:
        shared += 1
    return {each: path[shared:] for each, path in paths.items()}


def _editions(paths: Mapping[Filed, Path], read: ReadTexts) -> dict[Filed, Filed]:
    """The pages that repeat another under a folder such as `v2` or `de`, each with that other."""
    alike = defaultdict(list)
    for each, path in paths.items():
        alike[_without_marks(path)].append(each)
    found = {}
    for group in (group for group in alike.values() if len(group) > 1):
        group.sort(key=lambda each: ("en" not in paths[each], _newest_first("/".join(paths[each][:-1])), paths[each]))
        # Two letters may as well be a team's name, so the texts have to be in different languages.
        languages = [language_of(text) for text in read(group)]
        first = group[languages.index("en") if "en" in languages else 0]
        for each, language in zip(group, languages, strict=True):
            is_version = paths[each] != paths[first] and _without_versions(paths[each]) == _without_versions(
                paths[first]
            )
            if language != languages[group.index(first)] or (is_version and each.title == first.title):
                found[each] = first
    return found


def _without_versions(path: Path) -> Path:
    return (*(part for part in path[:-1] if not _VERSION.fullmatch(part)), path[-1])


def _without_marks(path: Path) -> Path:
    return (*(part for part in _without_versions(path)[:-1] if not _LANGUAGE.fullmatch(part)), path[-1])


def _without_edition(path: Path, editions: Mapping[Filed, Filed]) -> Path:
    return _without_marks(path) if editions else _without_versions(path)


def _manuals(paths: dict[Filed, Path], read: ReadTexts) -> list[tuple[str, dict[Filed, Path]]]:
    """A source is one product's manual, or has a folder for each of several, or is none."""

    def product(filed: Sequence[Filed], name: str) -> str:
        sample = filed[:: max(1, len(filed) // _SAMPLE)]
        sites = (each.metadata.get(SITE_NAME) or "" for each in sample)
        return product_of(read(sample), [name, *sites])

    first = next(iter(paths))
    if whole := first.product or product(list(paths), first.source_id):
        return [(whole, paths)]
    folders = defaultdict(list)
    for each, path in paths.items():
        folders[path[0] if len(path) > 1 else ""].append(each)
    manuals, rest = [], dict(paths)
    for folder, filed in folders.items():
        if folder and len(filed) >= _FEWEST_IN_A_MANUAL and (name := product(filed, folder)):
            manuals.append((name, {each: rest.pop(each)[1:] for each in filed}))
    return [*manuals, ("", rest)] if rest else manuals


def _filed_pages(paths: Mapping[Filed, Path]) -> list[Page]:
    """By the best evidence that at least half of the pages have."""
    trails = next(
        (found for way in (_by_breadcrumbs, _by_folders, _by_numbers) if 2 * len(found := way(paths)) >= len(paths)),
        None,
    )
    trails = _by_folders(paths) if trails is None else _with_neighbours(trails, paths)
    labelled = {each: (*trails.get(each, ()), each.metadata.get(MENU_LABEL) or each.title) for each in paths}
    parts = {trail[:depth] for trail in trails.values() for depth in range(1, len(trail) + 1)}
    heads = {each for each in paths if labelled[each] in parts}
    full = {each: labelled[each] if each in heads else trails.get(each, ()) for each in paths}
    while (commonest := Counter(trail[0] for trail in full.values() if trail).most_common(1)) and (
        commonest[0][1] >= _NEARLY_ALL * len(full)
    ):
        full = {each: trail[1:] if trail[:1] == (commonest[0][0],) else trail for each, trail in full.items()}
    at_the_top = {each for each, path in paths.items() if len(path) == 1 and _stem(path[0]) in _INDEX_PAGES}
    return [
        Page(each.document_id, each.source_id, each.title, trail=full[each], heads=each in heads or each in at_the_top)
        for each in paths
    ]


def _by_breadcrumbs(paths: Mapping[Filed, Path]) -> dict[Filed, Path]:
    """A page may name only the one above it, which names the next."""
    crumbs = {each: (each.metadata.get(BREADCRUMBS) or "").splitlines() for each in paths}
    own = {each: tuple(label for label in crumbs[each] if label != each.metadata.get(SITE_NAME)) for each in paths}
    titles = Counter(each.title for each in paths)
    above = {each.title: trail for each, trail in own.items() if len(trail) == 1 and titles[each.title] == 1}
    chained = all(len(trail) <= 1 for trail in own.values())
    found = {}
    for each, trail in own.items():
        while chained and trail and trail[0] in above and above[trail[0]][0] not in trail:
            trail = (*above[trail[0]], *trail)
        if crumbs[each] or each.metadata.get(MENU_LABEL):
            found[each] = trail
    tops = {trail[0] for trail in found.values() if trail}
    return found | {each: () for each in paths if each not in found and each.title in tops}


def _by_folders(paths: Mapping[Filed, Path]) -> dict[Filed, Path]:
    """A folder is called by the title of its index page, or of the page beside it that has its name."""
    folder_of = {each: _folder_headed_by(path) for each, path in paths.items()}
    titles = {folder: each.title for each, folder in folder_of.items()}

    def label(folder: Path) -> str:
        name = without_number(re.sub(r"[-_]+", " ", folder[-1]))
        return titles.get(folder) or name[:1].upper() + name[1:]

    folders = {each: folder[:-1] for each, folder in folder_of.items()}
    trails = {
        each: tuple(label(folder[: at + 1]) for at, part in enumerate(folder) if re.search(r"[^\W\d_]", part))
        for each, folder in folders.items()
    }
    tops = {trail[0] for trail in trails.values() if trail}
    return {each: trail for each, trail in trails.items() if trail or each.title in tops}


def _folder_headed_by(path: Path) -> Path:
    return path[:-1] if _stem(path[-1]) in _INDEX_PAGES else (*path[:-1], _stem(path[-1]))


def _stem(name: str) -> str:
    return re.sub(r"\.\w{1,5}$", "", name).lower()


def _by_numbers(paths: Mapping[Filed, Path]) -> dict[Filed, Path]:
    """Section 9.2 is in chapter 9. A chapter with no page of its own has only its number for a label."""
    numbered = {each: found for each in paths if (found := _CHAPTER_NUMBER.match(each.title))}
    chapters = {found[1]: each.title for each, found in numbered.items() if found[1]}
    return {each: () if found[1] else (chapters.get(found[2], found[2]),) for each, found in numbered.items()}


def _with_neighbours(trails: dict[Filed, Path], paths: Mapping[Filed, Path]) -> dict[Filed, Path]:
    """A page that no menu lists goes where most of its folder does."""
    votes = defaultdict[Path, Counter[Path]](Counter)
    for each, trail in trails.items():
        for depth in range(1, len(paths[each])):
            votes[paths[each][:depth]].update(trail[:level] for level in range(len(trail) + 1))
    found = dict(trails)
    for each in paths.keys() - trails.keys():
        folders = (paths[each][:depth] for depth in range(len(paths[each]) - 1, 0, -1))
        if counts := next(filter(None, map(votes.get, folders)), None):
            found[each] = max((trail for trail, count in counts.items() if 2 * count > counts[()]), key=len)
    return found


def links_among(ws: Workspace, version_ids: Sequence[int]) -> list[set[int]]:
    """For each version, the positions of those that it links to."""
    urls, targets = {}, {}
    for ids in chunks(version_ids, _VERSIONS_A_READ):
        with ws.store.read() as db:
            for key, served in serving.served_texts(db, ids, None).items():
                urls[key], targets[key] = served.url, {link.url.partition("#")[0] for link in served.links}
    position = {urls[key]: at for at, key in enumerate(version_ids) if key in urls}
    return [{position[url] for url in targets.get(key, ()) if url in position} for key in version_ids]
