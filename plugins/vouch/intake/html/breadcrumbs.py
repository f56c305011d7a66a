"""Where a page stands in its site, as its menu, its breadcrumbs or its "up" link says."""

from dataclasses import dataclass

from vouch.intake.html.tree import Element, text_of
from vouch.records import BREADCRUMBS, MENU_LABEL, SITE_NAME

_MOST_LEVELS, _LONGEST_LABEL_CHARS = 6, 80
_NAMED = "contains(translate(concat(@class, @id, @aria-label), 'B', 'b'), 'breadcrumb')"
_CRUMBS = f"(//*[self::nav or self::ol or self::ul or self::div][{_NAMED}])[1]//li[not(.//li)]"
_SPHINX_CRUMBS = "(//div[@class='related'])[1]//li[contains(@class, 'nav-item-')]"
# Sphinx marks each open entry of its menu `current`, and MkDocs `active`.
_OPEN_ENTRIES = (
    "//li[contains(@class, 'toctree-l') and contains(@class, 'current') or contains(@class, 'item--active')]"
)
_OWN_LABEL = "(a|label|div/a)[1]"


@dataclass(frozen=True)
class Place:
    """`own` is the page's label in its menu, if it has one."""

    above: list[str]
    own: str
    site: str

    def as_metadata(self, title: str) -> dict[str, str]:
        found = {
            BREADCRUMBS: "\n".join(each[:_LONGEST_LABEL_CHARS] for each in self.above[:_MOST_LEVELS] if each != title),
            MENU_LABEL: "" if self.own == title else self.own[:_LONGEST_LABEL_CHARS],
            SITE_NAME: self.site[:_LONGEST_LABEL_CHARS],
        }
        return {name: value for name, value in found.items() if value}


def place_in_site(root: Element) -> Place:
    """Ask before menus are removed."""
    *above, own = _crumbs(root) or _menu(root) or [*_linked(root, "up"), ""]
    sites = [*root.xpath("//meta[@property='og:site_name']/@content"), *_linked(root, "home"), ""]
    return Place(above, own, str(sites[0]))


def _crumbs(root: Element) -> list[str]:
    items = root.xpath(_CRUMBS) or root.xpath(_SPHINX_CRUMBS)
    # An "Edit this page" link is often set beside them, in the same list.
    items = [item for item in items if "aside" not in item.get("class", "")]
    labels = [label for item in items if (label := text_of(item).strip(" »›>/"))]
    ends_above = labels and items[-1].xpath("boolean(.//a[@href != '' and @href != '#'])")
    return [*labels, ""] if ends_above else labels


def _menu(root: Element) -> list[str]:
    """The open entries down to the deepest. A page that a menu lists twice belongs to the first place."""
    line: list[Element] = []
    for entry in root.xpath(_OPEN_ENTRIES)[:_MOST_LEVELS]:
        if line and line[-1] not in entry.iterancestors():
            break
        line.append(entry)
    return [text for each in line for label in each.xpath(_OWN_LABEL) if (text := text_of(label))]


def _linked(root: Element, relation: str) -> list[str]:
    """DocBook has its "up" and "home" links in the head, or in the body under their first letter."""
    path = f"(//link[@rel='{relation}']|//a[@accesskey='{relation[0]}'])/@title"
    return [" ".join(title.split()) for title in root.xpath(path)[:1]]
