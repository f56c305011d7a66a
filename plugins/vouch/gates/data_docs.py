"""Great Expectations' Data Docs, from the stored results, as one file that loads nothing."""

from html import escape
from typing import Any

import lxml.html
from lxml import etree

from vouch.gates.reports import FAILED_AT_MOST, data_docs
from vouch.gates.suites import library
from vouch.store.gates import gate_reports
from vouch.store.gates.batches import Check
from vouch.store.gates.gate_reports import Report
from vouch.workspace import Workspace

_HEAD = """<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Vouch: Data Docs</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin: 2.5rem 0 0; } h5 { margin: 1rem 0 0; font-size: 1rem; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
td { padding: 0.3em 0.6em 0.3em 0; vertical-align: top; border-top: 1px solid #84918f44; }
td:first-child { width: 5em; } td:last-child { width: 11em; }
.passed { color: #2f9e44; } .warned { color: #c77c02; } .failed { color: #e5484d; }
</style>"""
_KEPT_TAGS = {"h5", "table", "tbody", "tr", "td", "div", "i"}


def build_data_docs(ws: Workspace) -> dict[str, int]:
    """Counts the `reports` written: none, and at no cost, when no gate has run since the last time."""
    page = data_docs(ws)
    with ws.store.lock("data-docs"):
        written = page.path.read_bytes() if page.fetch() else b""
        with ws.store.read() as db:
            last_id = gate_reports.last_id(db)
            stamp = f"<!-- Up to result {last_id}. -->"
            if not last_id or written.endswith(stamp.encode()):
                return {"reports": 0}
            reports = [each for each in gate_reports.reports(db, FAILED_AT_MOST) if each.checks[0].result]
        contents = "".join(f'<li><a href="#r{n}">{_title(report)}</a></li>' for n, report in enumerate(reports))
        sections = "".join(f'<h2 id="r{n}">{_title(report)}</h2>{_section(report)}' for n, report in enumerate(reports))
        page.path.parent.mkdir(exist_ok=True)
        partial = page.path.with_suffix(".partial")
        partial.write_text(f"{_HEAD}<h1>Data Docs</h1><ul>{contents}</ul>{sections}{stamp}", encoding="utf-8")
        page.replace_with(partial)
    return {"reports": len(reports)}


def _title(report: Report) -> str:
    verdict = f'<span class="{report.verdict}">{report.verdict}</span>'
    return f"{escape(report.suite)} {verdict}, {report.checked_at:%Y-%m-%d %H:%M} UTC"


def _section(report: Report) -> str:
    gx = library()
    from great_expectations.render.renderer import ValidationResultsPageRenderer
    from great_expectations.render.view import DefaultJinjaPageView

    run = gx.RunIdentifier(report.run_id, report.checked_at)
    validation = gx.core.ExpectationSuiteValidationResult(
        success=report.verdict == "passed",
        results=[_result(gx, check) for check in report.checks if check.result],
        suite_name=report.suite,
        meta={"run_id": run, "expectation_suite_name": report.suite, "great_expectations_version": gx.__version__},
    )
    page = lxml.html.fromstring(DefaultJinjaPageView().render(ValidationResultsPageRenderer().render(validation)))
    # The first is an overview, whose links lead to pages that are not built.
    columns = page.find_class("ge-section")[1:]
    return f"<p>Run {escape(report.run_id)}. Rows: {report.checks[0].row_count:,}.</p>{''.join(map(_bare, columns))}"


def _result(gx: Any, check: Check) -> Any:
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    stored = check.result or {}
    # The renderer passes markup through.
    kwargs = stored["kwargs"] | ({"column": escape(check.column_name)} if check.column_name else {})
    description = escape(f"{check.description} ({check.severity})", quote=False).replace("$", "&#36;")
    config = ExpectationConfiguration(check.expectation, kwargs, description=description)
    return gx.core.ExpectationValidationResult(
        success=check.success, expectation_config=config, result=stored["result"]
    )


def _bare(section: Any) -> str:
    """The library's pages take their scripts, styles and icons from other sites. Only their tables are kept."""
    etree.strip_elements(section, etree.Comment, "script", "style", "thead", with_tail=False)
    etree.strip_tags(section, *{element.tag for element in section.iter()} - _KEPT_TAGS)
    for element in section.iter():
        verdict = "passed" if "text-success" in element.get("class", "") else "failed"
        element.attrib.clear()
        if element.tag == "i":
            element.tag, element.text = "b", verdict
            element.set("class", verdict)
    return " ".join(lxml.html.tostring(section, encoding="unicode").split())
