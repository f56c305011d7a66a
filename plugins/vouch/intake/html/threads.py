"""Read a forum's thread, or a question with its answers, as its posts, each under its writer's name."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice

from vouch.intake.html.blocks import Block, blocks_of
from vouch.intake.html.tree import Element, text_of

_DECLARED = re.compile(r"DiscussionForumPosting|QAPage")  # schema.org's types, which search engines ask forums for.
_NAMED = re.compile(r"forum|thread|discussion|topic", re.IGNORECASE)
_PERSON = re.compile(r"author|user|member|profile|poster|\bname\b|/u/", re.IGNORECASE)
_POST_TEXT = "//*[@itemprop='text'][not(ancestor::*[@itemprop='text'])]"
_LONGEST_NAME_CHARS, _LEAST_PROSE_CHARS, _LONGEST_SHELL_CHARS, _MOST_LEVELS = 40, 40, 300, 12
_HELD_SHARE = 0.8


def is_thread(root: Element, *, or_named: bool) -> bool:
    """Ask before scripts are removed."""
    types = root.xpath("//@itemtype|//script[@type='application/ld+json']/text()")
    names = root.xpath("/html/@class|/html/body/@class|/html/body/@id")
    return any(map(_DECLARED.search, types)) or (or_named and any(map(_NAMED.search, names)))


def show_scriptless_posts(root: Element) -> None:
    """Discourse draws a thread by script, and gives the same posts in `noscript` to readers that run none."""
    copies = root.xpath("//noscript[.//*[@itemprop='text']]")
    shown = root.xpath("//body//text()[not(ancestor::noscript|ancestor::script|ancestor::style|ancestor::template)]")
    if copies and len("".join(map(str.strip, shown))) < _LONGEST_SHELL_CHARS:
        copies[0].tag = "div"


def thread_blocks(root: Element) -> list[Block]:
    """Empty unless posts are found."""
    marked = [post for post in root.xpath(_POST_TEXT) if text_of(post)]
    if root.xpath("boolean(//*[contains(@itemprop, 'Answer')])"):  # Remarks on a question or an answer are no posts.
        marked = [post for post in marked if not post.xpath("ancestor::*[@itemscope][1][@itemprop='comment']")]
    posts = _with_opening(root, marked) if marked else _repeated(root.find("body"))
    frames = _frames(posts)
    writers = [_writer(frame, post) for frame, post in zip(frames, posts, strict=True)]
    if not marked and sum(map(bool, writers)) < max(2, len(posts) / 2):
        return []
    named = set(root.findtext("head/title", "").split())
    title = max(
        filter(text_of, root.iter("h1")), key=lambda each: len(named & set(text_of(each).split())), default=None
    )
    blocks = [] if title is None or not posts else [Block("heading", text_of(title), title, "# ")]
    for post, frame, writer in zip(posts, frames, writers, strict=True):
        if own := blocks_of(post):
            accepted = "acceptedAnswer" in frame.get("itemprop", "")
            label = f"{writer or 'Answer'} (accepted answer)" if accepted else writer
            blocks += [Block("heading", label, frame, "## "), *own] if label else own
    return blocks


def _with_opening(root: Element, marked: list[Element]) -> list[Element]:
    """Some forums mark only the replies. The first post is wrapped as they are."""
    wrapper = marked[0].getparent()
    alike = root.xpath("//*[@class = $name]", name=wrapper.get("class") or "\t")
    return [alike[0], *marked] if alike and alike[0] is not wrapper and wrapper not in alike[0].iter() else marked


def _repeated(body: Element) -> list[Element]:
    """The innermost kind of element that comes several times and holds most of the page's prose."""
    chars: Counter[tuple[str, str]] = Counter()
    members: defaultdict[tuple[str, str], dict[Element, int]] = defaultdict(dict)
    for block in blocks_of(body):
        if len(block.text) - block.link_chars >= _LEAST_PROSE_CHARS:
            around = [block.element, *islice(block.element.iterancestors(), _MOST_LEVELS)]
            # Of two of a kind the outer one counts, since a post may quote another.
            kinds = {(each.tag, name): each for each in around for name in each.get("class", "").split()}
            for kind, element in kinds.items():
                chars[kind] += len(block.text) - block.link_chars
                members[kind][element] = sum(1 for _ in element.iterancestors())
    several = [kind for kind in chars if len(members[kind]) > 1]
    most = max((chars[kind] for kind in several), default=0)
    enough = [kind for kind in several if chars[kind] >= _HELD_SHARE * most]
    if not enough:
        return []
    tag, name = kind = max(enough, key=lambda kind: (min(members[kind].values()), chars[kind]))
    # Short posts are of the same kind, and stand as deep.
    depths = set(members[kind].values())
    alike = (each for each in body.iter(tag) if name in each.get("class", "").split())
    return [each for each in alike if sum(1 for _ in each.iterancestors()) in depths]


def _frames(posts: Sequence[Element]) -> list[Element]:
    """For each post, the item that it is declared the text of, or else the widest element that holds no other."""
    held = Counter(around for post in posts for around in post.iterancestors())
    frames = []
    for post in posts:
        around = list(islice(post.iterancestors(), _MOST_LEVELS))
        items = [each for each in around if each.get("itemscope") is not None and post.get("itemprop")]
        frames.append(items[0] if items else [post, *(each for each in around if held[each] == 1)][-1])
    return frames


def _writer(frame: Element, post: Element) -> str:
    inside = set(post.iter())
    declared = frame.xpath(".//*[@itemprop='author']//*[@itemprop='name']|.//*[@itemprop='author'][not(*)]")
    named = (each for each in frame.iter("a", "span", "b") if _PERSON.search(f"{each.get('class')} {each.get('href')}"))
    names = (each.get("content") or text_of(each) for each in (*declared, *named) if each not in inside)
    return next((name for name in names if 1 < len(name) <= _LONGEST_NAME_CHARS and not name.isdigit()), "")
