"""Write a PowerPoint slide's shapes as HTML, in the order in which a screen reader reads them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from html import escape
from typing import Any

from vouch.intake.formats.packages import local_name, parse_xml
from vouch.intake.formats.slides import Slide
from vouch.intake.sheets.number_formats import displayed

_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_SMALLEST_SIZE = 200  # In hundredths of a point.
_FILLS = ("solidFill", "gradFill", "blipFill", "pattFill", "grpFill")


def slide_of(slide: Any, width: int | None, height: int | None) -> Slide:
    writer, title = _Writer(slide, width, height), slide.shapes.title
    body = [writer.shape(shape) for shape in slide.shapes if shape != title]
    # Equations and other newer objects are wrapped so that older programs skip them, as python-pptx does.
    wrapped = slide.shapes._spTree.iterfind("{*}AlternateContent/{*}Choice//{*}txBody")
    body += (writer.text(each) for each in wrapped)
    for relation in slide.part.rels.values():
        if relation.reltype.endswith("/comments"):
            said = (each.text or "" for each in parse_xml(relation.target_part.blob).iter("{*}text", "{*}t"))
            body.append(f"<p hidden>{escape(' '.join(said))}</p>")
    notes = ""
    if slide.has_notes_slide and (frame := slide.notes_slide.notes_placeholder) is not None:
        notes = writer.text(frame.element.find("{*}txBody"), part=slide.notes_slide.part)
    heading = "" if title is None else writer.shape(title)
    return Slide(heading, "".join(body), notes, slide.element.get("show") in ("0", "false"))


class _Writer:
    def __init__(self, slide: Any, width: int | None, height: int | None) -> None:
        self._slide, self._width, self._height = slide, width, height

    def shape(self, shape: Any, grouped: bool = False) -> str:
        element = shape.element
        names, holder = element.find("*/{*}cNvPr"), element.find("*/{*}nvPr/{*}ph")
        if holder is not None and holder.get("type") in _FURNITURE:
            return ""
        if local_name(element) == "grpSp":
            markup = "".join(self.shape(each, grouped=True) for each in shape.shapes)
        elif local_name(element) == "graphicFrame":
            markup = "".join(self._graphic(shape))
        else:
            listed = holder is not None and holder.get("type", "obj") in ("obj", "body")
            markup = self.text(element.find("{*}txBody"), listed, None if grouped else shape)
        if names is None:
            return markup
        hidden = names.get("hidden") in ("1", "true") or (not grouped and self._is_off_slide(shape))
        return f'<div{" hidden" * hidden}><img alt="{escape(names.get("descr", ""))}">{markup}</div>'

    def text(self, body: Any, listed: bool = False, shape: Any = None, part: Any = None) -> str:
        markup, lists = [], list[str]()
        paragraphs = (
            [] if body is None else [each for each in body.iterfind("{*}p") if "".join(each.itertext()).strip()]
        )
        for paragraph in paragraphs:
            settings = paragraph.find("{*}pPr")
            marks = {local_name(each) for each in (() if settings is None else settings)}
            is_item = "buNone" not in marks and (marks & {"buChar", "buAutoNum"} or (listed and len(paragraphs) > 1))
            depth = 1 + int(0 if settings is None else settings.get("lvl", 0)) if is_item else 0
            tag = "ol" if "buAutoNum" in marks else "ul"
            while len(lists) > depth or (len(lists) == depth > 0 and lists[-1] != tag):
                markup.append(f"</{lists.pop()}>")
            while len(lists) < depth:
                lists.append(tag)
                markup.append(f"<{tag}>")
            words = "".join(self._run(run, shape, part or self._slide.part) for run in paragraph)
            markup.append(f"<li>{words}</li>" if depth else f"<p>{words}</p>")
        return "".join(markup + [f"</{tag}>" for tag in reversed(lists)])

    def _run(self, run: Any, shape: Any, part: Any) -> str:
        if local_name(run) == "br":
            return "<br>"
        words, look = escape("".join(each.text or "" for each in run.iter("{*}t"))), run.find("{*}rPr")
        if look is None or not words:
            return words
        if int(look.get("sz", _SMALLEST_SIZE)) < _SMALLEST_SIZE or self._blends_in(look, shape):
            return f"<span hidden>{words}</span>"
        if look.get("strike", "noStrike") != "noStrike":
            return f"<del>{words}</del>"
        link = look.find("{*}hlinkClick")
        if link is not None and (target := part.rels.get(link.get(f"{_RELATION}id"))) and target.is_external:
            words = f'<a href="{escape(target.target_ref)}">{words}</a>'
        shift = look.get("baseline", "0")
        return words if shift.strip("0%") == "" else f"<sub>{words}</sub>" if "-" in shift else f"<sup>{words}</sup>"

    def _graphic(self, shape: Any) -> Iterator[str]:
        if shape.has_table:
            yield "<table>"
            for number, row in enumerate(shape.table.rows):
                tag, cells = "td" if number else "th", (cell for cell in row.cells if not cell.is_spanned)
                yield "<tr>"
                for cell in cells:
                    words = self.text(cell._tc.find("{*}txBody"))
                    yield f'<{tag} rowspan="{cell.span_height}" colspan="{cell.span_width}">{words}</{tag}>'
            yield "</table>"
        elif shape.has_chart:
            yield _chart(shape.chart)
        for diagram in shape.element.iter("{*}relIds"):  # SmartArt.
            data = parse_xml(self._slide.part.related_part(diagram.get(f"{_RELATION}dm")).blob)
            yield from (self.text(point) for point in data.iterfind(".//{*}pt/{*}t"))

    def _is_off_slide(self, shape: Any) -> bool:
        box = _box(shape)
        return bool(box and self._width and self._height and not _overlap(box, (0, 0, self._width, self._height)))

    def _blends_in(self, look: Any, shape: Any) -> bool:
        """Whether text has the colour of the slide's background, with nothing painted between them."""
        colour = self._colour(look.find("{*}solidFill"))
        if shape is None or colour is None or colour != self._background or not (box := _box(shape)):
            return False
        layout = self._slide.slide_layout
        others = (each for page in (self._slide, layout, layout.slide_master) for each in page.shapes)
        return not any(_is_painted(each.element) and _overlap(box, _box(each) or box) for each in others)

    @cached_property
    def _background(self) -> str | None:
        layout = self._slide.slide_layout
        for page in (self._slide, layout, layout.slide_master):
            if (ground := page.element.find("{*}cSld/{*}bg/*")) is not None:
                is_plain = ground.get("idx") == "1001"  # The theme's first background, which is solid.
                return self._colour(ground if is_plain else ground.find("{*}solidFill"))
        return "FFFFFF"

    def _colour(self, fill: Any) -> str | None:
        """None if it is a shade of another, or is not given."""
        if fill is None or len(fill) != 1 or len(fill[0]):
            return None
        if local_name(fill[0]) != "schemeClr":
            return str(fill[0].get("lastClr") or fill[0].get("val")).upper()
        master, name = self._slide.slide_layout.slide_master, fill[0].get("val")
        theme = next(each.target_part for each in master.part.rels.values() if each.reltype.endswith("/theme"))
        name = master.element.find("{*}clrMap").get(name, name)
        return self._colour(parse_xml(theme.blob).find(f".//{{*}}clrScheme/{{*}}{name}"))


def _chart(chart: Any) -> str:
    """Its title, and its numbers as a table."""
    titles = ("".join(each.text or "" for each in title.iter("{*}t")) for title in chart.element.iter("{*}title"))
    markup = "".join(f"<p>{escape(title)}</p>" for title in titles)
    with suppress(ValueError):  # python-pptx knows no 3-D bar charts, among others.
        for plot in chart.plots:
            columns = [["", *plot.categories]]
            for series in plot.series:
                code = series._element.findtext("{*}val//{*}formatCode") or "General"
                columns.append(
                    [series.name, *("" if each is None else displayed(each, code) for each in series.values)]
                )
            rows = enumerate(zip(*columns, strict=False))
            lines = ("".join(f"<t{'d' if at else 'h'}>{escape(str(cell))}" for cell in row) for at, row in rows)
            markup += f"<table><tr>{'<tr>'.join(lines)}</table>"
    return markup


def _box(shape: Any) -> tuple[int, int, int, int] | None:
    left, top, width, height = shape.left, shape.top, shape.width, shape.height
    return None if None in (left, top, width, height) else (left, top, left + width, top + height)


def _overlap(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]


def _is_painted(element: Any) -> bool:
    if local_name(element) != "sp":
        return True
    own = {local_name(each) for each in element.iterfind("{*}spPr/*")}
    return not own.isdisjoint(_FILLS) or ("noFill" not in own and element.find("{*}style") is not None)
