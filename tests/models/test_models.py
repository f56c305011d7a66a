import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from support.recall import recalling
from vouch.models import Models
from vouch.settings import load_settings

MILL = "The mill at Harrow Beck was rebuilt in 1902 after a fire."
RETOLD = "A watermill burned down and was restored. "
OTHERS = ["Tax returns are due in April.", RETOLD * 80]


@pytest.fixture
def models(tmp_path):
    with recalling(False):
        yield Models(load_settings(tmp_path))


def test_vectors_have_unit_length_and_follow_meaning(models):
    vectors = models.embedder.embed([MILL, *OTHERS, RETOLD, "", "broken \ud800 text"])
    assert vectors.dtype == np.float32 and np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    unrelated, past_the_window, retold = vectors[1:4] @ vectors[0]
    assert retold > unrelated + 0.2 and past_the_window > unrelated
    assert models.embedder.embed([]).shape == (0, vectors.shape[1])


def test_a_result_depends_on_neither_its_batch_nor_other_threads(models):
    alone = models.embedder.embed([MILL])[0]
    with ThreadPoolExecutor(3) as pool:
        batches = list(pool.map(models.embedder.embed, [[*OTHERS, MILL]] * 3))
    assert all(np.array_equal(batch[-1], alone) for batch in batches)


def test_verdicts_come_as_entailment_neutral_contradiction(models):
    claims = ["The mill was rebuilt.", "The mill grinds rye.", "The mill was never rebuilt."]
    judged = models.nli.judge([(MILL, claim) for claim in claims])
    assert judged.argmax(axis=1).tolist() == [0, 1, 2] and judged.sum(axis=1) == pytest.approx(1)


def test_the_reranker_prefers_the_passage_that_answers(models):
    answering, other = models.reranker.score("When was the mill rebuilt?", [MILL, OTHERS[0]])
    assert answering > 0 > other


def test_the_reader_points_at_characters_even_past_its_window(models):
    passages = [f"Ünïcode 😀 first. {MILL}", "Sheep graze on the fell in summer. " * 70 + MILL, OTHERS[0], " "]
    readings = models.reader.read("When was the mill rebuilt?", passages)
    assert [text[r.start : r.end] for text, r in zip(passages[:2], readings, strict=False)] == ["1902", "1902"]
    assert [reading.margin > 0 for reading in readings] == [True, True, False, False]


def test_names_load_nothing_and_a_prepared_model_needs_no_torch_or_hub(models, tmp_path):
    models.embedder.embed([MILL])
    program = f"""
import pathlib, sys
from vouch.models import Models
from vouch.settings import load_settings
models = Models(load_settings(pathlib.Path({str(tmp_path)!r})))
assert models.embedder.name and models.nli.name and "onnxruntime" not in sys.modules
models.embedder.embed(["text"])
assert not {{"torch", "transformers", "huggingface_hub", "httpx"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
