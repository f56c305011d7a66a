"""Find a page's main content and drop its boilerplate.

Manuals and plain pages mark their content, or have little else, and are taken whole. On other pages trafilatura
finds the article. Either way the text is written from the page's own tree, which keeps tables and code in shape.
"""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile
from typing import Literal

from lxml import etree

from vouch.intake.html.blocks import Block, blocks_of
from vouch.intake.html.formulas import write_formulas
from vouch.intake.html.superscripts import write_superscripts
from vouch.intake.html.threads import is_thread, thread_blocks
from vouch.intake.html.tree import Element, empty, text_of

Layout = Literal["manual", "plain", "busy", "thread"]

_GENERATORS = re.compile(
    r"sphinx|docutils|docbook|mkdocs|docusaurus|asciidoctor|antora|pandoc|mdbook|rustdoc|doxygen|javadoc|texinfo"
    r"|makeinfo|publican|vitepress|vuepress|starlight|quarto|mediawiki|confluence",
    re.IGNORECASE,
)
_SPHINX = "//script[contains(@src, 'documentation_options.js') or contains(@src, '/doctools.js')]"
# Where content is marked, and the least share of the page that it must hold: an article may be only a teaser.
_MAIN = (
    ("//*[@id='mw-content-text' or @id='docContent']", 0),
    ("//main|//*[@role='main']", 0),
    ("//article", 0.3),
    ("//*[@id='content' or @id='main' or @id='main-content']", 0.3),
)
_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "complementary", "dialog", "alertdialog"})
_MANUAL_FURNITURE = """navheader navfooter docnav
headerlink hash-link anchorjs-link sphinxsidebar toc breadcrumb breadcrumbs
linenos lineno linenodiv viewcode-link mw-editsection navbox catlinks printfooter nosearch noprint robots-nocontent"""
_PAGE_FURNITURE = """nav navbar navigation menu sidebar footer masthead banner ad ads advert adverts advertisement promo
sponsor sponsored comments disqus share sharing social related newsletter popup pagination consent cookie"""
_MANUAL_CLASSES = frozenset(_MANUAL_FURNITURE.split())
_PAGE_WORDS = frozenset(_PAGE_FURNITURE.split())
_NAMED_TAGS = frozenset({"div", "section", "ul", "ol", "p", "table", "td", "form"})
_NOTE_MARK = re.compile(r"\[?(?:\d{1,3}|[*†‡]|[a-z])\]?")
_CLOCK = re.compile(
    r"(?:(?:last |page )?(?:updated|edited|modified|posted|published|refreshed|generated|checked):? )"
    r"(?:(?:about |over |less than )?(?:\d{1,3}|an?|a few) ?"
    r"(?:sec|second|min|minute|hr|hour|day|week|month|year|[smhd])s? ago|just now|moments ago|today|yesterday)\.?"
    r"|(?:\d{1,3}|an?) (?:second|min|minute|hour|day|week|month|year)s? ago"
    r"|[\d,.]{1,12}k? (?:views|reads|likes|shares|comments)|advertisement"
    r"|(?:this )?page (?:was )?(?:generated|rendered) in [\d.]{1,9} ?(?:ms|s|seconds)\.?"
    r"|(?:this )?page (?:was )?last (?:modified|updated) on \d{4}-\d\d-\d\d[\d: ]{0,10}(?:utc)?",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+")
_RUN_WORDS = 4
_LONGEST_CLOCK_CHARS, _LONGEST_MARK_CHARS = 80, 5
_SPARE_DIVS = 40  # A plain page has at most this many more styled divs than it has paragraphs.
_LARGEST_FURNITURE_SHARE = 0.7
# The share of a block's text inside links: below the first it is content, and past the others a menu or a teaser.
_CONTENT_LINK_SHARE, _MENU_LINK_SHARE, _TEASER_LINK_SHARE = 0.3, 0.7, 0.8
_TEASER_CHARS = range(26, 200)
_MATCHED_RUN_SHARE = 0.6  # Of a block's runs of words, in trafilatura's reading.
_CONTAINED_SHARE = 0.85


def layout_of(root: Element) -> Layout:
    """Ask before scripts are removed."""
    generators = " ".join(root.xpath("//meta[@name='generator']/@content"))
    if _GENERATORS.search(generators) or root.xpath(_SPHINX):
        return "manual"
    scripted = root.xpath("boolean(//script[@src]|//iframe|//meta[starts-with(@property, 'og:')])")
    is_busy = scripted or root.xpath("count(//body//div[@class]) - count(//p)") > _SPARE_DIVS
    if is_thread(root, or_named=is_busy):
        return "thread"
    return "busy" if is_busy else "plain"


def content_blocks(root: Element, layout: Layout) -> list[Block]:
    body = root.find("body")
    _drop_marks(body)
    write_formulas(body)
    write_superscripts(body)
    blocks = thread_blocks(root) if layout == "thread" else []
    if not blocks and layout in ("busy", "thread"):
        blocks = _article(root)
    if not blocks:
        main = _main(root)
        # AsciiDoc sets a man page's NAME section, which says what the command is for, in the page's header.
        main[:0] = root.xpath("body[contains(@class, 'manpage')]/*[@id='header']/*[not(self::h1)]")
        _drop_furniture(main, by_name=layout != "manual")
        blocks = blocks_of(main)
        if layout != "manual" and main is body:
            blocks = _without_link_margins(blocks)
        elif main is body:  # A bare link above a manual's first heading is its banner.
            blocks = list(
                dropwhile(lambda block: block.kind == "paragraph" and block.link_share >= _TEASER_LINK_SHARE, blocks)
            )
    return [block for block in blocks if not _is_clock(block)]


def _is_clock(block: Block) -> bool:
    """Lines such as "Updated 3 minutes ago" would make every fetch look new."""
    return block.kind != "code" and len(block.text) <= _LONGEST_CLOCK_CHARS and bool(_CLOCK.fullmatch(block.text))


def _main(root: Element) -> Element:
    body = root.find("body")
    for path, least_share in _MAIN:
        found = set(root.xpath(path))
        outermost = [element for element in found if found.isdisjoint(element.iterancestors())]
        size = len(text_of(outermost[0])) if len(outermost) == 1 else 0
        if size and not (least_share and size < least_share * len(text_of(body))):
            return outermost[0]
    return body


def _drop_marks(body: Element) -> None:
    """Permalink signs and footnote numbers, which would stick to the word before them."""
    for link in body.xpath(".//a[contains(@href, '#')]"):
        text = link.text if len(link) == 0 else text_of(link)
        if not text or len(text) > _LONGEST_MARK_CHARS:
            continue
        role = f"{link.get('epub:type')} {link.get('role')} {link.get('class')}"
        raised = link.getparent().tag == "sup" or link.find("sup") is not None
        is_note = _NOTE_MARK.fullmatch(text) and (raised or "noteref" in role or "footnote-ref" in role)
        if is_note or text in ("¶", "#", "🔗", "↩", "↩︎"):
            empty([link])


def _drop_furniture(main: Element, by_name: bool) -> None:
    found, whole_page = [], main.tag == "body"
    for element in main.xpath(
        ".//*[@class or @id or @role or self::nav or self::footer or self::header or self::aside]"
    ):
        tag, classes = element.tag, element.get("class", "")
        if tag == "nav" or element.get("role") in _ROLES or not _MANUAL_CLASSES.isdisjoint(classes.split()):
            found.append(element)
        elif tag in ("header", "footer", "aside"):
            inside_content = not whole_page or element.xpath("boolean(ancestor::article|ancestor::section|.//h1)")
            if not inside_content or (by_name and _named_as_furniture(element)):
                found.append(element)
        elif by_name and tag in _NAMED_TAGS and _named_as_furniture(element):
            found.append(element)
    most_chars = len(text_of(main)) * _LARGEST_FURNITURE_SHARE if found else 0
    # A wrapper may be named after the sidebar that it also holds.
    empty(e for e in found if e.tag == "nav" or (e.find(".//h1") is None and len(text_of(e)) < most_chars))


def _named_as_furniture(element: Element) -> bool:
    names = element.get("class", "").lower().split()
    # An id that was made from a heading says what the section is about, not what it is.
    identity = element.get("id", "").lower()
    if element.tag != "section" or identity == "comments":
        names.append(identity)
    words = (re.split(r"[-_]", name) for name in names if not name.startswith(("has-", "with-", "no-", "tag-")))
    return any(len(parts) <= 3 and not _PAGE_WORDS.isdisjoint((parts[0], parts[-1])) for parts in words)


def _without_link_margins(blocks: list[Block]) -> list[Block]:
    """Bare links before and after the text are menus. A page that is mostly links is an index, and keeps them."""
    prose = [
        index for index, block in enumerate(blocks) if block.link_share < _MENU_LINK_SHARE or block.kind == "heading"
    ]
    if not prose:
        return blocks
    kept = blocks[prose[0] : None if blocks[prose[-1]].kind == "heading" else prose[-1] + 1]
    return kept if sum(len(block.text) for block in kept) * 2 > sum(len(block.text) for block in blocks) else blocks


def _article(root: Element) -> list[Block]:
    """The page's own blocks, as far as trafilatura's reading of it has them."""
    pieces = [_WORD.findall(text) for text in _trafilatura_texts(root)]
    words = [word for piece in pieces for word in piece]
    runs, lines = set(_runs(words)), {tuple(piece) for piece in pieces}
    empty(root.xpath("//nav|//figcaption"))
    blocks = blocks_of(root.find("body"))
    sure, likely = {}, set()  # Short blocks match by chance, so only long ones are sure, each with its count of words.
    for index, block in enumerate(blocks):
        own = _WORD.findall(block.text)
        own_runs = _runs(own)
        if tuple(own) in lines or sum(run in runs for run in own_runs) > _MATCHED_RUN_SHARE * len(own_runs):
            likely.add(index)
            if len(own) >= 2 * _RUN_WORDS:
                sure[index] = len(own)
    if not sure:
        return []
    container = _container(_weights(blocks, sure))
    inside = set(container.iter())
    chosen = [index for index in sorted(likely) if blocks[index].element in inside]
    # Trafilatura loses some tables, code and headings; those among the article's paragraphs belong to it.
    parents = {blocks[index].element.getparent() for index in sure}
    for index in range(chosen[0], chosen[-1]):
        block = blocks[index]
        beside = block.kind != "paragraph" and not parents.isdisjoint(list(block.element.iterancestors())[:2])
        if block.link_share < _CONTENT_LINK_SHARE and (beside or block.kind in ("code", "table")):
            chosen.append(index)
    return _without_teasers([blocks[index] for index in sorted(set(chosen))])


def _without_teasers(blocks: list[Block]) -> list[Block]:
    """An article does not end in headings, and a headline that is one bare link between paragraphs is another's."""
    kept = [block for block in blocks if not _is_teaser(block)]
    while kept and kept[-1].kind == "heading":
        kept.pop()
    return kept


def _is_teaser(block: Block) -> bool:
    bare_link = block.kind == "paragraph" and block.link_share > _TEASER_LINK_SHARE
    return bare_link and len(block.text) in _TEASER_CHARS and "://" not in block.text and not block.text.endswith(".")


def _weights(blocks: Sequence[Block], sure: dict[int, int]) -> Counter[Element]:
    weights: Counter[Element] = Counter()
    for index, words in sure.items():
        weights[blocks[index].element] += words
    return weights


def _container(weights: dict[Element, int]) -> Element:
    """The deepest element that holds nearly all of the article, which leaves out teasers that repeat its words."""
    held: Counter[Element] = Counter()
    for element, words in weights.items():
        for ancestor in element.iterancestors():
            held[ancestor] += words
    enough = [element for element, words in held.items() if words >= _CONTAINED_SHARE * sum(weights.values())]
    return max(enough, key=lambda element: sum(1 for _ in element.iterancestors()))


def _runs(words: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(*(words[start:] for start in range(_RUN_WORDS)), strict=False))


def _trafilatura_texts(root: Element) -> list[str]:
    warnings.filterwarnings("ignore", "SOCKS support")  # It imports a downloader that Vouch does not use.
    import trafilatura

    markup = etree.tostring(root, encoding="unicode", method="html")
    return (trafilatura.extract(markup, include_comments=False) or "").split("\n")
