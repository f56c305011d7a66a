"""Read marts, tests and lineage from dbt's manifest and run results."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from vouch.resources import shipped

PACKAGE = "vouch"
FAILED = ("error", "fail", "runtime error")
Node = dict[str, Any]


@dataclass(frozen=True)
class Check:
    """A data test. `status` is dbt's: pass, warn, fail, error or skipped."""

    name: str
    status: str
    message: str


@dataclass(frozen=True)
class Mart:
    """`relation` is None unless it was built. `lineage` pairs each input with what reads it."""

    name: str
    is_shipped: bool
    description: str
    relation: tuple[str, str] | None
    error: str | None
    columns: dict[str, str]
    checks: tuple[Check, ...]
    lineage: tuple[tuple[str, str], ...]
    chart: Any
    sql: str

    @property
    def is_broken(self) -> bool:
        return self.error is not None or any(check.status in FAILED for check in self.checks)


@dataclass(frozen=True)
class Contents:
    """What a warehouse holds. `problems` are failures in the team's project that belong to no one mart.

    `stale` names the sources of which `dbt source freshness` warned.
    """

    marts: tuple[Mart, ...]
    problems: tuple[str, ...] = ()
    stale: tuple[str, ...] = ()

    @property
    def broken_count(self) -> int:
        return len(self.problems) + sum(mart.is_broken for mart in self.marts)


class Artefacts:
    """Empty if dbt stopped before it ran anything."""

    def __init__(self, target: Path) -> None:
        self._target, path = target, target / "run_results.json"
        results = json.loads(path.read_bytes())["results"] if path.exists() else []
        self.results: dict[str, Node] = {result["unique_id"]: result for result in results}

    @cached_property
    def _manifest(self) -> Node:
        return json.loads((self._target / "manifest.json").read_bytes()) if self.results else {}

    @cached_property
    def _nodes(self) -> dict[str, Node]:
        kinds = "nodes", "sources", "exposures", "unit_tests"
        return {id: node for kind in kinds for id, node in self._manifest.get(kind, {}).items()}

    def counts(self) -> dict[str, int]:
        kinds = Counter(id.partition(".")[0] for id in self.results)
        warnings = sum(result["status"] == "warn" for result in self.results.values())
        return {"models": kinds["model"], "tests": kinds["test"], "warnings": warnings}

    def stale_sources(self) -> tuple[str, ...]:
        """A table with no rows, which dbt dates to the year 1, has not gone stale."""
        results = json.loads(path.read_bytes())["results"] if (path := self._target / "sources.json").exists() else []
        late = [each for each in results if each["status"] in ("warn", "error")]
        return tuple(each["unique_id"].split(".", 2)[2] for each in late if each["max_loaded_at"] > "0002")

    def failures(self) -> dict[str, str]:
        """A line for each node that failed."""
        return {
            id: f"{id.partition('.')[0]} {id.split('.')[2]} ({_cause(result).partition(chr(10))[0]})"
            for id, result in self.results.items()
            if result["status"] in FAILED
        }

    def has_shipped_marts(self) -> bool:
        """Whether each is a table where Health looks for it, and has passed its own tests."""
        ids = [f"model.{PACKAGE}.{path.stem}" for path in shipped("dbt").glob("models/marts/**/*.sql")]
        return not any(id.split(".")[1] == PACKAGE for id in self.failures()) and all(
            self._status(id) == "success"
            and (self._nodes[id]["schema"], self._nodes[id]["alias"]) == ("main", self._nodes[id]["name"])
            and self._nodes[id]["config"]["materialized"] == "table"
            for id in ids
        )

    def rebuilt_tables(self) -> list[tuple[str, str]]:
        """The schema and name of each table that this build made from nothing."""
        return [
            (node["schema"], node["alias"])
            for id, node in self._nodes.items()
            if node["resource_type"] == "test"
            or (node["config"].get("materialized") in ("table", "seed") and self._status(id) == "success")
        ]

    def marts(self) -> list[Mart]:
        return [self._mart(id) for id in self._mart_ids()]

    def stray_failures(self) -> list[str]:
        shown = {each for id in self._mart_ids() for each in self._behind(id)}
        stray = [line for id, line in self.failures().items() if id not in shown]
        return [f"Something that no mart reads has failed in the team's project.\n{line}" for line in stray]

    def _mart_ids(self) -> list[str]:
        return [
            id
            for id, node in self._nodes.items()
            if node["resource_type"] == "model"
            and node["config"]["materialized"] != "ephemeral"
            and (node["schema"] == "main" or "marts" in node["fqn"][1:-1])
        ]

    def _mart(self, id: str) -> Mart:
        node, children = self._nodes[id], self._manifest["child_map"][id]
        edges = [(parent, child) for child in self._ancestry(id) for parent in self._manifest["parent_map"][child]]
        edges += [(id, child) for child in children if child.startswith(("model.", "exposure."))]
        return Mart(
            name=node["alias"],
            is_shipped=node["package_name"] == PACKAGE,
            description=node["description"].strip(),
            relation=(node["schema"], node["alias"]) if self._status(id) == "success" else None,
            error=self._error(id),
            columns={name: column["description"].strip() for name, column in node["columns"].items()},
            checks=tuple(self._check(test) for test in self._tests(id) if test in self.results),
            lineage=tuple(sorted((self._label(parent), self._label(child)) for parent, child in edges)),
            chart=node["config"]["meta"].get("chart"),
            sql=node["raw_code"],
        )

    def _error(self, id: str) -> str | None:
        if self._status(id) == "success":
            return None
        if self._status(id) in FAILED:
            return _cause(self.results[id])
        behind = self._behind(id)
        causes = [line for failed, line in self.failures().items() if failed in behind]
        return f"It was not built, because of {'; '.join(causes)}." if causes else "dbt did not build it."

    def _check(self, id: str) -> Check:
        node, result = self._nodes[id], self.results[id]
        generic = node.get("test_metadata", {})
        columns = generic.get("kwargs", {}).get("columns") if generic.get("name") == "grain" else None
        name = f"one row per {', '.join(map(str, columns))}" if columns else node["name"]
        return Check(name, result["status"], _cause(result))

    def _behind(self, id: str) -> set[str]:
        """The nodes whose failure would break a model."""
        return {each for model in self._ancestry(id) for each in (model, *self._tests(model))}

    def _ancestry(self, id: str) -> set[str]:
        found, waiting = set(), [id]
        while waiting:
            if (each := waiting.pop()) not in found:
                found.add(each)
                waiting += self._manifest["parent_map"][each]
        return found

    def _tests(self, id: str) -> list[str]:
        """A `relationships` test reads two models, and is about the one that declares it."""
        tests = (child for child in self._manifest["child_map"][id] if child.startswith(("test.", "unit_test.")))
        return [test for test in tests if self._nodes.get(test, {}).get("attached_node") in (None, id)]

    def _label(self, id: str) -> str:
        node = self._nodes.get(id, {})
        if id.startswith("source."):
            return f"{node['source_name']}.{node['name']}"
        return str(node.get("alias") or node.get("label") or id.rpartition(".")[2])

    def _status(self, id: str) -> str | None:
        return self.results.get(id, {}).get("status")


def _cause(result: Node) -> str:
    message = re.sub(r"\x1b\[[\d;]*m", "", result["message"] or "")
    if result["status"] in ("fail", "warn") and result["unique_id"].startswith("test."):
        return f"Rows that break it: {result['failures']:,}."
    return re.sub(r"^\w+ Error in .*\n", "", message).strip()
