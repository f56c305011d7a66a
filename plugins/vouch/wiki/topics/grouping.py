"""Cut the base into a tree of two levels: as authors filed their pages, and by meaning where they did not."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from vouch.text.masks import MASK
from vouch.text.words import words
from vouch.wiki.labels import DOTTED_NAME, capitalised, short_label
from vouch.wiki.material import Vectors, direction, unit
from vouch.wiki.topics.clustering import SETTLED_DOCUMENTS, cluster, divide
from vouch.wiki.topics.products import is_named
from vouch.wiki.topics.sitemap import Page

# For some documents, the positions among them of those that each links to.
Links = Callable[[Sequence[str]], list[set[int]]]

# A part of a manual is a topic from the first size, and is opened up past the second.
_FEWEST_PAGES, _MOST_PAGES = 3, 24
# Pages that their authors left side by side are divided by meaning past this many.
_MOST_UNFILED = 40
_LONGEST_LABEL_WORDS = 8
_SHARE_OF_A_STUB = 0.2
# A part this long needs one page fewer.
_CHARS_OF_A_CHAPTER = 20_000
# The cosine with a manual's topic at which another source's page joins it, and that which does if it names the product.
JOINS, JOINS_BY_NAME = 0.55, 0.3
# Below this cosine with the rest of its group, a page is there only because it had to go somewhere.
_BELONGS, _BELONGS_AMONG_FEW, _FEW = 0.33, 0.45, 10


@dataclass(eq=False)
class Group:
    """A topic that has no id yet. With no `subject`, its pages have to suggest one.

    `source_id` is the source whose filing made it, and `head` the page that introduces it.
    """

    documents: list[str]
    prefix: str = ""
    subject: str = ""
    source_id: str | None = None
    head: str | None = None
    parts: list["Group"] = field(default_factory=list)

    @property
    def everything(self) -> list[str]:
        return [*self.documents, *(key for part in self.parts for key in part.documents)]


def group_pages(pages: Mapping[str, Page], vectors: Mapping[str, Vectors], links_of: Links) -> list[Group]:
    """Largest first. A page that fits nowhere is in no group."""
    manuals, loose = defaultdict[str, list[Page]](list), defaultdict[str, list[Page]](list)
    for page in (page for key, page in pages.items() if key in vectors and page.edition_of not in vectors):
        (manuals[page.product.casefold()] if page.product else loose[page.source_id]).append(page)
    tops = [top for manual in manuals.values() for top in _Manual(manual, vectors, links_of).groups()]
    moved = _join_manuals(tops, pages, vectors)
    pool: list[str] = []
    for source in loose.values():
        folders, rest = _folders([page for page in source if page.document_id not in moved])
        tops += folders
        pool += [page.document_id for page in rest]
    tops += _by_meaning(pool, vectors, is_provisional=len(vectors) < SETTLED_DOCUMENTS)
    home = {key: group for top in tops for group in (top, *top.parts) for key in group.documents}
    for key, page in pages.items():
        if key in vectors and page.edition_of in home:
            home[page.edition_of].documents.append(key)
    for top in tops:
        top.parts = sorted((part for part in top.parts if part.documents), key=lambda part: -len(part.documents))
    return sorted((top for top in tops if top.everything), key=lambda top: -len(top.everything))


def by_field(tops: Sequence[Group], field_of: Callable[[Group], str]) -> list[Group]:
    """Name each large family of unfiled pages by its field, and make one of those that share it."""
    found: dict[str | Group, Group] = {}
    for top in tops:
        top.subject = top.subject or (field_of(top) if top.parts and not top.source_id else "")
        first = found.setdefault(top if top.source_id or not (top.parts and top.subject) else top.subject, top)
        if first is not top:
            first.parts += top.parts
        for part in top.parts if not top.source_id else ():
            part.prefix = top.subject
    return list(found.values())


def joins_manual(page: Page, product: str, similarity: float) -> bool:
    """Whether a page from outside a product's manual is about one of its topics."""
    title = words(page.title)
    if is_named(product.split()[-1], title) and not (page.product and is_named(page.product.split()[-1], title)):
        return similarity >= JOINS_BY_NAME
    return not page.product and similarity >= JOINS


class _Manual:
    def __init__(self, pages: Sequence[Page], vectors: Mapping[str, Vectors], links_of: Links) -> None:
        self._links_of = links_of
        self._pages, self._vectors, self._product = pages, vectors, pages[0].product
        self._source_id = Counter(page.source_id for page in pages).most_common(1)[0][0]
        parts = {page.trail[:depth] for page in pages for depth in range(1, len(page.trail) + 1)}
        self._uses = Counter(part[-1] for part in parts)

    def groups(self) -> Iterator[Group]:
        """One for the product, and one more for each part that is large enough to have parts."""
        parts, rest = _parts(self._pages, 0)
        whole, *unfiled = self._unfiled(rest, 0, "", self._product, self._product)
        whole.parts += unfiled
        for pages in parts.values():
            top, *below = self._opened(pages, 1, self._product, self._product)
            if len(below) > 1:
                top.parts = below
                yield top
            else:
                top.documents += [key for each in below for key in each.documents]
                whole.parts.append(top)
        yield whole

    def _opened(self, pages: Sequence[Page], depth: int, prefix: str, below: str) -> list[Group]:
        """The part itself, and then what it holds. `below` is the prefix of those."""
        label = pages[0].trail[depth - 1]
        parts, rest = _parts(pages, depth)
        # Below the first level, a part with little order of its own reads better whole.
        is_ordered = depth == 1 or 2 * _size(rest) < _size(pages) or _size(pages) > _MOST_UNFILED
        if len(parts) == 1 and not rest:
            return self._opened(pages, depth + 1, prefix, below)
        if _size(pages) <= _MOST_PAGES or not is_ordered:
            parts, rest = {}, list(pages)
        if below == self._product and self._product in label:
            below = short_label(label)
        groups = self._unfiled(rest, depth, prefix, _subject(label), below)
        for name, part in parts.items():
            # Many parts of a manual have their "Examples".
            is_vague = self._uses[name] > 1 and self._product not in label and (depth > 1 or below == self._product)
            groups += self._opened(part, depth + 1, f"{below} {_subject(label)}" if is_vague else below, below)
        return groups

    def _unfiled(self, pages: Sequence[Page], depth: int, prefix: str, subject: str, below: str) -> list[Group]:
        heads = [page.document_id for page in pages if page.heads and len(page.trail) == depth]
        keys = [page.document_id for page in pages]
        own = Group(keys, prefix, subject, self._source_id, next(iter(heads), None))
        if _size(pages) <= _MOST_UNFILED:
            return [own]
        keys = [key for key in keys if key != own.head]
        subjects = divide(np.stack([self._vectors[key] for key in keys]), self._links_of(keys))
        groups = [Group([keys[row] for row in rows], below, "", self._source_id) for rows in subjects]
        placed = {key for group in groups for key in group.documents}
        own.documents = [key for key in own.documents if key not in placed]
        return [own, *groups]


def _parts(pages: Sequence[Page], depth: int) -> tuple[dict[str, list[Page]], list[Page]]:
    """The parts one level down that are large enough to be topics, and the other pages."""
    under = defaultdict(list)
    for page in pages:
        under[page.trail[depth] if len(page.trail) > depth else ""].append(page)
    parts = {
        label: each
        for label, each in under.items()
        if label and len(each) > 1 and _size(each) + _long(each) >= _FEWEST_PAGES
    }
    return parts, [page for label, each in under.items() if label not in parts for page in each]


def _size(pages: Sequence[Page]) -> float:
    """A generated page for one function is a small share of a page."""
    return sum(_SHARE_OF_A_STUB if DOTTED_NAME.fullmatch(page.title) else 1 for page in pages)


def _long(pages: Sequence[Page]) -> bool:
    return sum(page.length_chars for page in pages if not DOTTED_NAME.fullmatch(page.title)) >= _CHARS_OF_A_CHAPTER


def _subject(label: str) -> str:
    """Empty where the label is only a number, or is no name but a sentence."""
    short = short_label(label)
    is_name = any(map(str.isalpha, short)) and len(short.split()) <= _LONGEST_LABEL_WORDS and MASK not in short
    return capitalised(short) if is_name else ""


def _join_manuals(tops: Sequence[Group], pages: Mapping[str, Page], vectors: Mapping[str, Vectors]) -> set[str]:
    """Move each page that is about a topic of another source's manual there. Returns those that moved."""
    groups = [group for top in tops for group in (top, *top.parts) if group.documents]
    if not groups:
        return set()
    centres = np.stack([direction(np.stack([vectors[key] for key in group.documents])) for group in groups])
    products = [pages[group.documents[0]].product for group in groups]
    home, moved = {key: group for group in groups for key in group.documents}, set()
    for key, page in pages.items():
        if key not in vectors or page.edition_of in vectors or (page.heads and page.product):
            continue
        similarities = centres @ vectors[key]
        for at in np.argsort(-similarities, kind="stable"):
            if similarities[at] < JOINS_BY_NAME:
                break
            if products[at] != page.product and joins_manual(page, products[at], similarities[at]):
                if key in home:
                    home[key].documents.remove(key)
                groups[at].documents.append(key)
                moved.add(key)
                break
    return moved


def _folders(pages: Sequence[Page], depth: int = 0) -> tuple[list[Group], list[Page]]:
    """Of pages that are no product's manual, the folders of a topic's size, and the pages outside those."""
    parts, rest = _parts(pages, depth)
    groups: list[Group] = []
    for label, part in parts.items():
        if len(part) > _MOST_PAGES:
            inner, left = _folders(part, depth + 1)
            groups, rest = groups + inner, rest + left
        else:
            head = next((page.document_id for page in part if page.heads and len(page.trail) == depth + 1), None)
            groups.append(Group([page.document_id for page in part], "", _subject(label), None, head))
    return groups, rest


def _by_meaning(keys: Sequence[str], vectors: Mapping[str, Vectors], *, is_provisional: bool) -> list[Group]:
    """In a base that is still small, a single document may be a topic."""
    if not keys:
        return []
    matrix, tops = np.stack([vectors[key] for key in keys]), []
    for family in cluster(matrix):
        kept = [rows if is_provisional else _belonging(matrix, rows) for rows in family]
        parts = [Group([keys[row] for row in rows]) for rows in kept if len(rows) > (not is_provisional)]
        tops += [Group([], parts=parts)] if len(parts) > 1 else parts
    return tops


def _belonging(matrix: Vectors, rows: np.ndarray) -> np.ndarray:
    """Judged against the others alone: in a small group, any page is near a centre that it helps to make."""
    others = unit(matrix[rows].sum(axis=0) - matrix[rows])
    least = _BELONGS if len(rows) >= _FEW else _BELONGS_AMONG_FEW
    return np.asarray(rows[(matrix[rows] * others).sum(axis=1) >= least])
