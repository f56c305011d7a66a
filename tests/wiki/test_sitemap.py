import pytest

from support.shelf import shelve
from vouch.intake.html.breadcrumbs import place_in_site
from vouch.intake.html.tree import parse
from vouch.wiki.topics.naming import full_name
from vouch.wiki.topics.products import product_of
from vouch.wiki.topics.sitemap import read_sitemap

SAYS = "Rows are kept by Fernbase in one file."


@pytest.mark.parametrize(
    "html",
    [
        '<nav aria-label="Breadcrumb"><ol><li><a href="/">Guides</a></li><li>Locks</li></ol></nav>',
        '<ul class="wy-breadcrumbs"><li><a href="/">Guides</a> »</li><li class="wy-breadcrumbs-aside">Edit</li></ul>',
        '<ul><li class="toctree-l1 current"><a>Guides</a><ul><li class="toctree-l2 current"><a>Locks</a>'
        "</li></ul></li></ul>",
        '<a accesskey="u" href="guides.html" title="Guides">Up</a>',
    ],
)
def test_a_page_says_what_is_above_it(html):
    assert place_in_site(parse(f"<html><body>{html}</body></html>")).above == ["Guides"]


@pytest.mark.parametrize(
    ("pages", "trail"),
    [
        (
            {"safe/index.md": "Keeping safe", "safe/a.md": "Copies", "fast/b.md": "Keys", "fast/c.md": "Scans"},
            "Keeping safe",
        ),
        (
            {"x.md": "Chapter 9. Safety", "a.md": "9.1. Copies", "b.md": "10.1. Keys", "c.md": "10.2. Scans"},
            "Chapter 9. Safety",
        ),
    ],
)
def test_folders_and_section_numbers_stand_in_for_breadcrumbs(bench, ws, pages, trail):
    head, page, *_ = [shelve(bench, name, f"# {title}\n\n{SAYS}") for name, title in pages.items()]
    found = read_sitemap(ws)
    assert [(found[key].product, found[key].trail, found[key].heads) for key in (head, page)] == [
        ("Fernbase", (trail,), True),
        ("Fernbase", (trail,), False),
    ]


def test_a_product_is_named_by_most_pages_or_by_fewer_if_they_are_filed_under_it():
    texts = [SAYS] * 4 + ["Nothing is named here."] * 6
    assert (product_of(texts, ["notes"]), product_of(texts, ["fernbase-docs"])) == ("", "Fernbase")


@pytest.mark.parametrize(
    ("prefix", "subject", "name"),
    [
        ("Fernbase", "Backups", "Fernbase: Backups"),
        ("Fernbase", "Fernbase Sync", "Fernbase Sync"),
        ("Fernbase Sync", "Sync examples", "Fernbase Sync: Examples"),
        ("", "Runbooks", "Runbooks"),
    ],
)
def test_a_name_says_its_product_once(prefix, subject, name):
    assert full_name(prefix, subject) == name
