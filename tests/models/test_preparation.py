"""Preparing, on tiny models with random weights that the tests save to folders."""

import json
import shutil
import string
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from support.texts import BREAD, CANAL, LIGHTHOUSE, ORCHARD
from vouch.errors import ModelError
from vouch.models import Models, bert, cache, graphs, preparation, quantisation
from vouch.models.defaults import REVISIONS, VETTING_EMBEDDER
from vouch.models.engine import Task
from vouch.models.probes import probes
from vouch.models.reference import open_reference
from vouch.models.runtime import OnnxEngine
from vouch.settings import Settings

pytestmark = pytest.mark.filterwarnings("ignore")
TEXTS = ["a short text", "a text that runs well past the length that this model's folder allows " * 4]
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


def save(folder, kind, config_kind, **options):
    import torch
    from transformers import BertTokenizer

    pieces = [
        *["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"],
        *(p + c for p in ("", "##") for c in string.ascii_lowercase),
    ]
    BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    kind(config_kind(vocab_size=len(pieces), **SIZES, **options)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def embedder_folder(tmp_path_factory):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer
    from transformers import BertConfig, BertModel

    folder = tmp_path_factory.mktemp("embedder")
    body = Transformer(save(folder / "body", BertModel, BertConfig, initializer_range=0.2), max_seq_length=48)
    prompts = {"query": "query ", "document": "passage "}
    SentenceTransformer(modules=[body, Pooling(32, "max")], prompts=prompts).save(
        str(folder / "model"), create_model_card=False
    )
    return str(folder / "model")


@pytest.fixture
def preparations(monkeypatch):
    """Runs the preparing program in this process, which has torch loaded already, and lists its runs."""
    runs = []

    def run(command, **_):
        runs.append(command)
        task, name, folder, threads = command[-4:]
        preparation.prepare(Task(task), name, Path(folder), int(threads))
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(cache, "subprocess", SimpleNamespace(run=run, DEVNULL=subprocess.DEVNULL))
    return runs


def test_both_runtimes_honour_a_folder_s_pooling_prompts_and_length(embedder_folder, tmp_path):
    from sentence_transformers import SentenceTransformer

    theirs = SentenceTransformer(embedder_folder)
    documents = theirs.encode_document(TEXTS, normalize_embeddings=True)
    query = theirs.encode_query(TEXTS[0], normalize_embeddings=True)
    for runtime in ("auto", "reference"):
        ours = Models(Settings(embedding_model=embedder_folder, model_cache=tmp_path, model_runtime=runtime)).embedder
        assert (ours.embed(TEXTS) * documents).sum(axis=1).min() > 0.998
        assert ours.embed_query(TEXTS[0]) @ query > 0.998 > documents[0] @ query
    manifest = cache.Manifest.read(cache.folder_of(Task.EMBEDDING, embedder_folder, tmp_path))
    assert manifest.chosen == "int8" and manifest.trials["int8"]["agrees"]


def test_a_damaged_cache_is_rebuilt_and_a_sound_one_is_not(embedder_folder, tmp_path, preparations):
    def vector():
        return cache.open_prepared(Task.EMBEDDING, embedder_folder, tmp_path, 1).run(TEXTS)[0]

    first = vector()
    assert np.array_equal(vector(), first) and len(preparations) == 1
    folder = cache.folder_of(Task.EMBEDDING, embedder_folder, tmp_path)
    (folder / cache.GRAPH).write_bytes((folder / cache.GRAPH).read_bytes()[:1000])
    assert np.array_equal(vector(), first) and len(preparations) == 2
    manifest = json.loads((folder / cache.MANIFEST).read_text())
    (folder / cache.MANIFEST).write_text(
        json.dumps(manifest | {"first_output": [-x for x in manifest["first_output"]]})
    )
    assert np.array_equal(vector(), first) and len(preparations) == 3
    assert not list(folder.parent.glob("*.partial-*"))


def test_a_candidate_that_disagrees_is_passed_over(embedder_folder, tmp_path, preparations, monkeypatch):
    monkeypatch.setattr("vouch.models.probes._TOLERANCES", {Task.EMBEDDING: (0, -1)})
    assert cache.open_prepared(Task.EMBEDDING, embedder_folder, tmp_path, 1) is None
    manifest = cache.Manifest.read(cache.folder_of(Task.EMBEDDING, embedder_folder, tmp_path))
    assert manifest.chosen == "reference" and list(manifest.trials)[::3] == ["int8", "fp32"]


@pytest.fixture(scope="module")
def deberta_folder(tmp_path_factory):
    from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

    options = {"relative_attention": True, "pos_att_type": ["p2c", "c2p"], "share_att_key": True}
    options |= {"position_buckets": 64, "initializer_range": 0.2, "pooler_hidden_size": 32}
    options |= {"id2label": dict(enumerate(["CONTRADICTION", "ENTAILMENT", "NEUTRAL"]))}
    return save(tmp_path_factory.mktemp("deberta"), DebertaV2ForSequenceClassification, DebertaV2Config, **options)


def test_the_rearranged_deberta_is_exact_and_sparing_outliers_brings_int8_closer(deberta_folder, tmp_path):
    reference = open_reference(Task.NLI, deberta_folder, 1)
    pairs = [("a", "b"), *probes(Task.NLI)]
    expected = np.array(reference.run(pairs))
    graph = graphs.export(reference, pairs[1], tmp_path)

    def error(path):
        return np.abs(OnnxEngine(path, reference.tokenizer, reference.card, 1).run(pairs) - expected).mean()

    peaks = quantisation.channel_peaks(graph, reference.tokenizer, pairs[:4])
    assert error(graph) < 1e-4 < error(quantisation.quantise(graph, peaks)) < error(quantisation.quantise(graph))


def test_a_bert_classifier_that_ends_on_its_first_token_alone_is_exact(tmp_path):
    from transformers import BertConfig, BertForSequenceClassification

    folder = save(tmp_path / "model", BertForSequenceClassification, BertConfig, initializer_range=0.2)
    reference, pairs = open_reference(Task.RERANKER, folder, 1), [("a", "b"), *probes(Task.RERANKER)]
    shortened = bert.shortened(Task.RERANKER, folder, reference)
    exported = OnnxEngine(graphs.export(shortened, pairs[1], tmp_path), reference.tokenizer, reference.card, 1)
    assert shortened is not reference
    np.testing.assert_allclose(exported.run(pairs), reference.run(pairs), atol=1e-4)


def test_merging_repeats_leaves_a_short_text_as_it_is_and_a_long_one_s_meaning(embedder_folder):
    reference = open_reference(Task.EMBEDDING, VETTING_EMBEDDER, 1)
    texts = ["Is the light of the Corran Light the oldest light? " * 7, f"{LIGHTHOUSE} {CANAL}", f"{BREAD} {ORCHARD}"]
    expected = np.array(reference.run(texts))
    merged = np.array(bert.shortened(Task.EMBEDDING, VETTING_EMBEDDER, reference).run(texts))
    short, *passages = (merged * expected).sum(axis=1) / np.linalg.norm(merged, axis=1)
    assert short > 0.99999 > max(passages) and min(passages) > 0.96
    assert (Models(Settings()).embedder.embed(texts) * expected).sum(axis=1).min() > 0.95
    another = open_reference(Task.EMBEDDING, embedder_folder, 1)
    assert bert.shortened(Task.EMBEDDING, embedder_folder, another) is another


def test_labels_are_read_from_the_model_s_configuration(deberta_folder):
    (logits,) = open_reference(Task.NLI, deberta_folder, 1).run([("a", "b")])
    (judged,) = Models(Settings(nli_model=deberta_folder, model_runtime="reference")).nli.judge([("a", "b")])
    assert judged == pytest.approx((np.exp(logits) / np.exp(logits).sum())[[1, 2, 0]], abs=1e-5)


def test_a_model_of_the_wrong_kind_is_refused(deberta_folder):
    with pytest.raises(ModelError, match="not trained as a reader"):
        Models(Settings(reader_model=deberta_folder, model_runtime="reference")).reader.read("a", ["b"])


def test_a_model_that_cannot_be_downloaded_names_the_setting(tmp_path, monkeypatch, site):
    monkeypatch.setenv("HF_ENDPOINT", site.url)
    with pytest.raises(ModelError, match=r"(?s)example/absent could not be downloaded.*`reranker_model`"):
        Models(Settings(reranker_model="example/absent", model_cache=tmp_path)).reranker.score("a", ["b"])
    assert not list(tmp_path.rglob(cache.MANIFEST))


def test_a_missing_folder_and_an_unwritable_cache_are_named(tmp_path):
    with pytest.raises(ModelError, match="does not exist"):
        Models(Settings(embedding_model=str(tmp_path / "absent"))).embedder.embed(["a"])
    (tmp_path / "file").touch()
    with pytest.raises(ModelError, match="model_cache"):
        Models(Settings(model_cache=tmp_path / "file")).embedder.embed(["a"])


def test_a_default_model_is_asked_for_at_its_pinned_revision(monkeypatch):
    asked = {}

    def refuse(name, revision, **_):
        asked[name] = revision
        raise OSError

    monkeypatch.setattr("sentence_transformers.SentenceTransformer", refuse)
    for kind in ("SequenceClassification", "QuestionAnswering", "TokenClassification"):
        monkeypatch.setattr(f"transformers.AutoModelFor{kind}.from_pretrained", refuse)
    for engine in Models(Settings()).engines:
        with pytest.raises(ModelError):
            open_reference(engine.task, engine.location, 1)
    assert asked == REVISIONS


def test_a_model_under_the_model_folder_keeps_its_name(embedder_folder, tmp_path):
    shutil.copytree(embedder_folder, tmp_path / VETTING_EMBEDDER)
    models = Models(Settings(model_folder=tmp_path, model_runtime="reference"))
    assert models.embedder.name == VETTING_EMBEDDER and models.embedder.embed(["a"]).shape == (1, 32)
    with pytest.raises(ModelError, match=r"(?s)bert-base-NER does not exist.*`model_folder`"):
        models.ner.rarity("a")


def test_the_stages_use_a_folder_s_embedder_only_if_it_is_the_one_they_were_trained_on(embedder_folder):
    from huggingface_hub import hf_hub_download

    weights = hf_hub_download(VETTING_EMBEDDER, "model.safetensors", revision=REVISIONS[VETTING_EMBEDDER])
    copy = Models(Settings(embedding_model=str(Path(weights).parent)))
    assert copy.vetting_embedder is copy.embedder and VETTING_EMBEDDER not in [each.name for each in copy.engines]
    assert Models(Settings(embedding_model=embedder_folder)).vetting_embedder.name == VETTING_EMBEDDER
