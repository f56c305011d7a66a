"""Show what a reader can open with a click: tab panels and collapsed sections, each under its label.

Only what a control on the page opens is shown. Whatever else is hidden stays hidden.
"""

from collections.abc import Callable, Iterator, Sequence

from vouch.intake.html.tree import Element, classes_of, empty, text_of

_TAB_SETS = frozenset({"tabbed-set", "sd-tab-set", "tab-set", "vp-code-group"})
_HIDING_CLASSES = frozenset({"hidden", "d-none"})
_MOST_LEVELS_APART = 4


def open_disclosures(root: Element, is_shown: Callable[[Element], bool]) -> list[Element]:
    """Returns the panels, which no rule for hiding applies to."""
    by_id = {element.get("id"): element for element in root.xpath("//body//*[@id]")}
    opened: dict[Element, Element] = {}
    for label, panel in (*_tabs(root, by_id), *_radio_tabs(root)):
        if panel not in opened and panel not in label.iterancestors() and is_shown(label) and text_of(label):
            opened[panel] = label
    for panel, label in opened.items():
        _put_under(panel, text_of(label))
    empty(opened.values())
    sections = []
    for control in root.xpath("//body//*[@aria-expanded or @data-toggle='collapse' or @data-bs-toggle='collapse']"):
        panel = _controlled(control, by_id)
        if panel is None or control.get("aria-haspopup", "false") != "false" or panel in control.iterancestors():
            continue
        if text_of(control) and is_shown(control) and not _is_menu(panel):
            sections.append(panel)
            if control.tag == "button":  # A button's words are not prose, but these are the section's title.
                control.tag = "span" if control.getparent().tag in ("h2", "h3", "h4", "h5", "dt") else "p"
    for panel in (*opened, *sections):
        panel.attrib.pop("aria-hidden", None)
        panel.attrib.pop("hidden", None)
        panel.set("class", " ".join(sorted(classes_of(panel) - _HIDING_CLASSES)))
    return [*opened, *sections]


def _controlled(control: Element, by_id: dict[str, Element]) -> Element | None:
    names = (control.get(name, "") for name in ("aria-controls", "data-bs-target", "data-target", "href"))
    return next((by_id[id] for name in names if (id := name.removeprefix("#")) in by_id), None)


def _is_menu(panel: Element) -> bool:
    linked = sum(len(text_of(link)) for link in panel.iter("a"))
    return panel.get("role") in ("menu", "listbox", "dialog") or 2 * linked > len(text_of(panel))


def _tabs(root: Element, by_id: dict[str, Element]) -> Iterator[tuple[Element, Element]]:
    """ARIA's tabs and Bootstrap's. Where a tab does not name its panel, they are paired in order."""
    labelled = {panel.get("aria-labelledby"): panel for panel in root.xpath("//*[@role='tabpanel'][@aria-labelledby]")}
    unpaired: dict[Element, list[Element]] = {}
    for tab in root.xpath("//*[@role='tab' or @data-toggle='tab' or @data-bs-toggle='tab']"):
        panel = labelled.get(tab.get("id"), _controlled(tab, by_id))
        if panel is not None:
            yield tab, panel
        else:
            unpaired.setdefault(next(iter(tab.xpath("ancestor::*[@role='tablist'][1]")), tab.getparent()), []).append(
                tab
            )
    for tab_list, tabs in unpaired.items():
        for around in list(tab_list.iterancestors())[:_MOST_LEVELS_APART]:
            if first := around.xpath("(.//*[@role='tabpanel'])[1]"):
                yield from zip(tabs, first[0].getparent().xpath("*[@role='tabpanel']"), strict=False)
                break


def _radio_tabs(root: Element) -> Iterator[tuple[Element, Element]]:
    """Tabs made of radio buttons and CSS, as in MkDocs Material, sphinx-design and VitePress."""
    for group in root.xpath("//div[@class][input[@type='radio'] or div/input[@type='radio']]"):
        if not _TAB_SETS.isdisjoint(classes_of(group)):
            labels: Sequence[Element] = group.xpath("label") or group.xpath("div[1]/label")
            yield from zip(
                labels, group.xpath("div" if group.find("label") is not None else "div[2]/div"), strict=False
            )


def _put_under(panel: Element, label: str) -> None:
    """As an entry's term, so that a quotation from the panel brings it along. Headings cannot stand in an entry."""
    term = panel.makeelement("dt")
    term.text = label
    if panel.xpath("boolean(.//h1|.//h2|.//h3|.//h4)"):
        term.tail, panel.text = panel.text, None
        panel.insert(0, term)
    else:
        description = panel.makeelement("dd")
        description.text, panel.text = panel.text, None
        description.extend(list(panel))
        panel.extend([term, description])
