import pytest

from vouch.intake.attempts import ExtractError
from vouch.intake.extraction import extract

TABS = "Linux\n\n  Use apt.\n\nmacOS\n\n  Use brew."


def page(body):
    return extract(f"<!doctype html><title>Setup</title><body><main>{body}</main>".encode())


@pytest.mark.parametrize(
    "markup",
    [
        '<ul role="tablist"><li role="tab">Linux<li role="tab">macOS</ul>'
        '<div><div role="tabpanel">Use apt.</div><div role="tabpanel" hidden>Use brew.</div></div>',
        '<style>.pane {display: none}</style><a data-bs-toggle="tab" href="#a">Linux</a>'
        '<a data-bs-toggle="tab" href="#b">macOS</a><div class="pane" id="a">Use apt.</div><div '
        'class="pane" id="b">Use brew.</div>',
        '<div class="tabbed-set"><input type="radio"><div><label>Linux</label><label>macOS</label></div>'
        "<div><div>Use apt.</div><div>Use brew.</div></div></div>",
    ],
)
def test_every_tab_is_read_under_its_label(markup):
    assert page(markup).text == TABS


def test_a_collapsed_section_is_read_and_a_panel_that_nothing_opens_is_not():
    content = page(
        '<h3><button aria-expanded="false" aria-controls="a">Why tar?</button></h3><div id="a" hidden>It '
        "sheds rain.</div>"
        '<div role="tabpanel" hidden>Unseen.</div>'
    )
    assert (content.text, content.hidden) == ("### Why tar?\n\nIt sheds rain.", ("Unseen.",))


def test_a_streamed_page_gives_its_body_or_fails():
    waiting = '<!--$?--><template id="B:0"></template><p>Fetching…</p><!--/$-->'
    assert (
        page(f'{waiting}</main><div hidden id="S:0"><p>Comb it.</p></div><script>$RC("B:0","S:0")</script>').text
        == "Comb it."
    )
    with pytest.raises(ExtractError, match="placeholder"):
        page(waiting)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ('=== "Linux"\n\n    Use *apt*.\n\n=== "macOS"\n    Use brew.\n', TABS),
        (
            "::::{tab-set}\n:::{tab-item} Linux\n:sync: a\nUse apt.\n:::\n:::{tab-item} macOS\nUse brew.\n:::\n::::",
            TABS,
        ),
        (
            'import Tabs from \'@theme/Tabs\';\n\n<Tabs>\n  <TabItem value="a" label="Linux" default>\n    Use '
            "**apt**.\n  </TabItem>\n"
            '  <TabItem value="macOS">Use brew.</TabItem>\n</Tabs>\n\n{/* Unseen. */}',
            TABS,
        ),
        ('!!! warning "Fumes"\n\n    Tar **smokes**.\n\nDry it.', "Warning: Fumes\n\nTar smokes.\n\nDry it."),
        ("??? tip\n    Tar smokes.", "Tip\n\nTar smokes."),
        (":::danger[Fumes]\nTar smokes.\n:::", "Danger: Fumes\n\nTar smokes."),
        ("(top)=\n% Unseen.\n```{note}\nSee {ref}`tarring <tar>`.\n```", "Note\n\nSee tarring."),
        ("```{code-block} python\n:linenos:\nspin(*a)\n```", "```\nspin(*a)\n```"),
        (
            "> [!tip]- Fumes\n> See [[Tar#Smoke|the page]] and [[Hemp]]. ![[a.png]]",
            "Tip: Fumes\n\nSee the page and Hemp.",
        ),
        ("## Tarring {#tar}\n\nTest `[[ -f x ]]` when a == b == c.", "## Tarring\n\nTest [[ -f x ]] when a == b == c."),
    ],
)
def test_markdown_dialects_are_prose(source, text):
    assert extract(source.encode(), name="a.md").text == text


def test_a_thread_gives_its_posts_under_their_writers():
    said = {
        "ann": "My hemp rope frays after one wet season. What am I doing wrong?",
        "bo": "Tar it before it is laid up, and dry it in the shade.",
    }
    posts = "".join(
        f'<div class="entry"><a href="/members/{who}">{who}</a> 412 posts<div class="said">{text}</div>Reply</div>'
        for who, text in said.items()
    )
    html = f'<!doctype html><title>Fraying</title><body itemtype="https://schema.org/DiscussionForumPosting"><h1>Fraying</h1>{posts}'
    assert extract(html.encode()).text == "# Fraying\n\n" + "\n\n".join(
        f"## {who}\n\n{text}" for who, text in said.items()
    )
