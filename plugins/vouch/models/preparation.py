"""The program that prepares a model: it keeps the fastest candidate that agrees with the reference."""

import shutil
import sys
from dataclasses import asdict
from pathlib import Path

from vouch.errors import ModelError
from vouch.models import bert, graphs
from vouch.models.cache import GRAPH, REFERENCE, REFUSAL, TOKENIZER, Manifest
from vouch.models.engine import Task
from vouch.models.probes import agreement, probes
from vouch.models.reference import open_reference
from vouch.models.runtime import OnnxEngine, has_headroom


def prepare(task: Task, name: str, folder: Path, threads: int) -> None:
    reference = open_reference(task, name, threads, attn_implementation="eager")
    if is_on_cpu := reference.model.device.type != "cuda":
        reference = bert.shortened(task, name, reference)
    card, inputs = reference.card, probes(task)
    expected = reference.run(inputs, card.document_prompt)
    trials: dict[str, dict[str, float | bool | str]] = {}
    chosen = REFERENCE
    if is_on_cpu:
        scratch = folder / "scratch"
        scratch.mkdir()
        try:
            exported = graphs.export(reference, inputs[0], scratch)
            tokenizer = reference.tokenizer
            del reference
            # Outliers are found on a third of the probes, so that agreement is mostly judged on unseen ones.
            for candidate, graph in graphs.candidates(exported, tokenizer, inputs[:-1:3], headroom=has_headroom(card)):
                outputs = OnnxEngine(graph, tokenizer, card, threads).run(inputs, card.document_prompt)
                found = agreement(task, expected, outputs)
                trials[candidate] = asdict(found)
                if found.agrees:
                    graph.rename(folder / GRAPH)
                    tokenizer.save(str(folder / TOKENIZER))
                    chosen = candidate
                    break
        except (OSError, MemoryError):
            raise
        # An architecture may defeat the exporter in any way at all. The reference still runs it, and the cause is kept.
        except Exception as error:  # noqa: BLE001
            trials["export"] = {"agrees": False, "error": f"{type(error).__name__}: {error}"[:500]}
        shutil.rmtree(scratch)
    Manifest(name, chosen, card, trials, expected[0].tolist()).write(folder)


def main(task: str, name: str, folder: str, threads: str) -> None:
    try:
        prepare(Task(task), name, Path(folder), int(threads))
    except ModelError as error:
        Path(folder, REFUSAL).write_text(str(error), encoding="utf-8")
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
