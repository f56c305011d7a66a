"""A markdown-it plugin that reads MkDocs', Docusaurus', MyST's and Obsidian's additions as the prose that they show."""

import re
from collections.abc import Iterator
from html import escape
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

_INDENTED = re.compile(r"""(?:(?:!!!|\?\?\?\+?) *(\w[\w-]*)(?: +[^"]*?)??|===[+!]{0,2}(?= +"))(?: +"(.*)")? *""")
_DIRECTIVE = re.compile(r"\{?([\w:-]*)\}?\s*\[?(.*?)\]?\s*")
_OPTIONS = re.compile(r"\A\s*(?:---\n.*?\n---\n|(?::[\w-]+:(?: [^\n]*)?\n)+)", re.DOTALL)
_IS_MYST = re.compile(r"^\s*(?:```|:::)+\{[a-z][\w:-]+\}|^\([\w:-]+\)=$", re.MULTILINE)
# MyST's directives hold prose, except these.
_VERBATIM = re.compile(r"code.*|.*code|math|mermaid|graphviz|eval-rst|raw|csv-table|doctest|[a-z]{1,3}|python|bash")
_NOT_PROSE = frozenset({"toctree", "include", "literalinclude", "image", "contents", "index", "bibliography"})
_UNNAMED = frozenset({"admonition", "dropdown", "details", "figure", "grid-item-card", "card", "table", "list-table"})
_CONTAINERS = frozenset({"", "tab-set", "tabs", "code-group", "grid", "grid-item", "div", "container", "glossary"})
_TABS = frozenset({"tab", "tab-item", "group-tab"})
_CALLOUT = re.compile(r"\[!(\w[\w-]*)\][+-]? *(.*)")
_ROLE = re.compile(r"\{[a-z][\w:+-]*\}`[~!]?([^`]+?)(?: +<[^<>`]+>)?`")
_WIKILINK = re.compile(r"(!?)\[\[([^\s\[\]|][^\[\]|\n]*?)(?:\\?\|([^\[\]\n]+))?\]\]")
_HIGHLIGHT = re.compile(r"(?<![\w=])==([^\s=](?:[^=\n]*[^\s=])?)==(?![\w=])")
_ATTRIBUTES = re.compile(r"\s*\{:? *(?:#([\w.:-]+)|\.[a-z][\w-]*)[^{}\n]*\}$")
_BLOCK_ID = re.compile(r" \^[a-z0-9-]{4,}$")
_DEEPEST_DIRECTIVES = 10


def dialects(parser: MarkdownIt, text: str) -> None:
    parser.use(colon_fence_plugin).use(deflist_plugin)
    if _IS_MYST.search(text):  # Elsewhere, a line that starts with `%` is a prompt and no comment.
        parser.use(myst_block_plugin)
        parser.add_render_rule("myst_target", lambda *_: "")
    parser.block.ruler.before("fence", "indented", _indented, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    parser.core.ruler.after("block", "directives", _directives)
    parser.inline.ruler.before("backticks", "named", _named)


def _indented(state: StateBlock, first: int, after_last: int, silent: bool) -> bool:
    """An admonition or a tab of MkDocs, whose body is indented below it."""
    opening = _INDENTED.fullmatch(state.src, state.bMarks[first] + state.tShift[first], state.eMarks[first])
    if not opening or state.is_code_block(first):
        return False
    if not silent:
        end = first + 1
        while end < after_last and (state.isEmpty(end) or state.sCount[end] > state.sCount[first]):
            end += 1
        token = state.push("colon_fence", "", 0)
        token.info, token.map, state.line = f"{opening[1] or 'tab'} {opening[2] or ''}", [first, end], end
        token.content = dedent(state.getLines(first + 1, end, state.sCount[first], True))
    return True


def _directives(state: StateCore) -> None:
    state.tokens[:] = _expanded(state, state.tokens, 0)


def _expanded(state: StateCore, tokens: list[Token], depth: int) -> Iterator[Token]:
    def parsed(text: str) -> Iterator[Token]:
        state.md.block.parse(text, state.md, state.env, inner := list[Token]())
        return _expanded(state, inner, depth + 1)

    for at, token in enumerate(tokens):
        if token.type == "inline":
            _drop_attributes(token, tokens[at - 1])
            if at > 1 and tokens[at - 2].type == "blockquote_open" and (callout := _CALLOUT.match(token.content)):
                yield Token("inline", "", 0, content=_label(callout[1], callout[2]), children=[])
                yield _html("</p><p>")
                token.content = token.content[callout.end() :].lstrip()
        is_directive = token.type == "colon_fence" or (token.type == "fence" and token.info.startswith("{"))
        if not is_directive or not (found := _DIRECTIVE.fullmatch(token.info.strip())):
            yield token
            continue
        name, body = found[1].lower(), _OPTIONS.sub("", token.content)
        is_code = token.type == "fence" and (not name or _VERBATIM.fullmatch(name) or "}" not in token.info.split()[0])
        if (is_code and name not in _TABS | {"tip", "div"}) or name.startswith("code-b") or depth > _DEEPEST_DIRECTIVES:
            yield _html(f"<pre>{escape(body)}</pre>")
        elif name in _TABS and not re.search("^#+ ", re.sub(r"(?s)```.*?```", "", body), re.MULTILINE):
            yield from (_html(f"<dl><dt>{escape(found[2])}</dt><dd>"), *parsed(body), _html("</dd></dl>"))
        elif name not in _NOT_PROSE:
            yield from (*parsed(_label(name, found[2])), *parsed(body))


def _label(kind: str, title: str) -> str:
    if kind in _CONTAINERS or kind == "figure":
        return ""
    return title if kind in _UNNAMED | _TABS else ": ".join(filter(None, [kind.capitalize(), title]))


def _html(markup: str) -> Token:
    return Token("html_block", "", 0, content=markup)


def _drop_attributes(inline: Token, opening: Token) -> None:
    if attributes := _ATTRIBUTES.search(inline.content, max(0, len(inline.content) - 200)):
        inline.content = inline.content[: attributes.start()]
        if attributes[1]:
            opening.attrSet("id", attributes[1])
    if "`" not in inline.content:
        inline.content = _HIGHLIGHT.sub(r"\1", inline.content)
    inline.content = _BLOCK_ID.sub("", inline.content)


def _named(state: StateInline, silent: bool) -> bool:
    """A role of MyST, or a link of Obsidian, as the words that it shows."""
    if found := _ROLE.match(state.src, state.pos, state.posMax):
        words = found[1]
    elif (found := _WIKILINK.match(state.src, state.pos, state.posMax)) and state.src[found.end() :][:1] != "(":
        is_file = found[1] and re.search(r"\.\w{3,4}$", found[2])
        words = "" if is_file else found[3] or found[2].partition("#^")[0].strip("#").replace("#", " > ")
    else:
        return False
    if not silent:
        state.pending += words
    state.pos = found.end()
    return True
