"""The labelled questions, and a workspace for each set. DATA holds the public sets as gzipped JSON Lines."""

import gzip
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from vouch.pipeline.run import run
from vouch.workspace import create_workspace, open_workspace

HERE = Path(__file__).parent
# How far an answer is read, so that quoting everything gains nothing.
LONG_CHARS, SHORT_CHARS = 1500, 600


@dataclass(frozen=True)
class Case:
    """`pages` answer it, and `shows(text)` says whether a text does. `hidden` pages are kept from it."""

    group: str
    corpus: str
    text: str
    pages: tuple[str, ...] = ()
    shows: Callable[[str], bool] | None = None
    chars: int = LONG_CHARS
    hidden: tuple[str, ...] = ()

    @property
    def is_answerable(self):
        return bool(self.pages or self.shows)

    def is_right(self, sentences):
        """From one of the first two pages that are cited. With no page to go by, the first sentence must show it."""
        read, room = [], self.chars
        for sentence in sentences if self.pages else sentences[:1]:
            if room > 0:
                read.append((sentence.text[:room], sentence.citations))
            room -= len(sentence.text)
        cited = list(dict.fromkeys(page_of(each.url) for _, citations in read for each in citations))[:2]
        from_page = not self.pages or any(page in self.pages for page in cited)
        return self.is_answerable and from_page and (not self.shows or self.shows(" ".join(text for text, _ in read)))


def page_of(url):
    """A page's path within a corpus that lies in NAME/NAME; else its file name."""
    url = unquote(url)
    inside = re.search(r"/(\w+)/\1/(.*)", url)
    return inside[2] if inside else url.rpartition("/")[2]


def load(path):
    with gzip.open(f"{path}.jsonl.gz", "rt", encoding="utf-8") as rows:
        return [json.loads(row) for row in rows]


def letters(text):
    return "".join(re.findall(r"\w+", text.lower()))


def any_of(answers):
    return (lambda text: any(letters(each) in letters(text) for each in answers)) if answers else None


def verbatim(answers):
    return (lambda text: any(each.lower() in text.lower() for each in answers)) if answers else None


def most_of(cells):
    return lambda text: sum(letters(cell) in letters(text) for cell in cells) >= 0.75 * len(cells)


def own_cases(name, group, corpus, suffix):
    for line in (HERE / name).read_text().splitlines():
        if not line.startswith("#"):
            text, pages, answers = [*line.split(" | "), "", ""][:3]
            pages = tuple(page + suffix for page in pages.split())
            yield Case(group, corpus, text, pages, verbatim(answers.split(";") if answers else []))


def all_cases(data):
    cases = [Case("ray", "ray", row["text"], (row["page"],)) for row in load(data / "ray/cases")]
    cases += [Case("ray, other products", "ray", row["text"]) for row in load(data / "ray/elsewhere")]
    for row in load(data / "team/cases"):
        cases.append(Case("team", "team", row["text"], tuple(row["pages"]), verbatim(row["answers"])))
    cases += own_cases("manual_questions.txt", "manuals", "team", ".html")
    cases += own_cases("handbook_questions.txt", "handbook", "handbook", ".md")
    for name in ("squad", "wikiqa"):
        for row in load(data / name / "cases"):
            # WikiQA's answers are whole sentences, which may be cut otherwise here.
            answers = [answer[:80] for answer in row["answers"]]
            cases.append(Case(name, name, row["text"], (), any_of(answers), SHORT_CHARS))
    for name in ("hotpot", "fetaqa", "xquad"):
        for number, row in enumerate(load(data / name / "cases")):
            pages = tuple(f"{page}.md" for page in row.get("pages") or [row["page"]])
            answer = row.get("answer")
            shows = most_of(row["cells"]) if name == "fetaqa" else any_of([] if answer in ("yes", "no") else [answer])
            cases.append(Case(name, name, row["text"], pages, shows, LONG_CHARS if name == "hotpot" else SHORT_CHARS))
            if number % 3 == 0:  # These sets have no question without an answer.
                cases.append(Case(f"{name}, page removed", name, row["text"], hidden=pages))
    return cases


def workspace(work, data, manuals, name):
    """Built at the first call, and kept in WORK."""
    home = work / name / "home"
    if home.exists():
        return open_workspace(home)
    sources = []

    def add(source_id, files, tier="verified", languages=("en",)):
        for path, body in files.items():
            (path := work / name / source_id / path).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(body if isinstance(body, bytes) else body.encode())
        url = str(work / name / source_id)
        sources.append({"id": source_id, "url": url, "kind": "folder", "tier": tier, "languages": list(languages)})

    if name == "team":
        rows = load(data / "team/pages")
        for source_id, row in {row["source"]: row for row in rows}.items():
            paths = [manuals / each["path"] for each in rows if each["source"] == source_id]
            add(source_id, {path.name: path.read_bytes() for path in paths}, row["tier"], [row.get("language", "en")])
        add("own", {path.name: path.read_bytes() for path in (data / "team/files").rglob("*.*")}, "standard")
    elif name == "handbook":
        pages = re.split(r"\n(?=# )", (HERE / "handbook.md").read_text())
        add(name, {"-".join(re.findall(r"\w+", page.partition("\n")[0].lower())) + ".md": page for page in pages})
    elif name == "ray":
        add(name, {row["id"]: row["body"] for row in load(data / "ray/corpus")}, "standard")
    else:
        files = {f"{row['id']}.md": f"# {row['title']}\n\n{row['text']}\n" for row in load(data / name / "corpus")}
        add(name, files, languages=("de", "es", "ru", "zh") if name == "xquad" else ("en",))
    ws = create_workspace(home)
    ws.catalogue_path.write_text(json.dumps({"sources": sources}))
    run(ws, until="index")
    return ws
