"""The baselines, which extract with trafilatura, embed with Vouch's model, and vet nothing.

`plain_indexer.py NAME FOLDER` indexes the pages of FOLDER's subfolders, and `plain_indexer.py search FOLDER QUERY`
searches what the first of them indexed.
"""

import sys
import textwrap
from pathlib import Path

import numpy as np

# Vouch's default model, and its longest passage.
MODEL, PASSAGE_CHARS = "sentence-transformers/all-MiniLM-L6-v2", 900


def texts_in(folder):
    from trafilatura import extract

    return [extract(page.read_bytes()) or "" for page in sorted(folder.glob("*/*.html"))]


def passages_in(folder):
    return [piece for text in texts_in(folder) for piece in textwrap.wrap(text, PASSAGE_CHARS, break_on_hyphens=False)]


def sentence_transformers(folder):
    """At its defaults."""
    from sentence_transformers import SentenceTransformer

    np.save(folder / "index.npy", SentenceTransformer(MODEL).encode(passages_in(folder), normalize_embeddings=True))


def fastembed(folder):
    """On the model's int8 export, one passage at a time, which was the fastest of its batch sizes."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    export = ModelSource(hf="Xenova/all-MiniLM-L6-v2")
    TextEmbedding.add_custom_model("int8", PoolingType.MEAN, True, export, 384, "onnx/model_quantized.onnx")
    model = TextEmbedding("int8")
    model.model.tokenizer.enable_truncation(256)  # The original's limit.
    model.model.tokenizer.enable_padding()  # To the longest of a batch, and not to the export's fixed length.
    np.save(folder / "fast.npy", np.array(list(model.embed(passages_in(folder), batch_size=1))))


def llama_index(folder):
    """Its ingestion pipeline, with chunks that fit the model."""
    from llama_index.core import Document
    from llama_index.core.ingestion import IngestionPipeline
    from llama_index.core.node_parser import SentenceSplitter
    from llama_index.embeddings.huggingface import HuggingFaceEmbedding

    steps = [SentenceSplitter(chunk_size=200, chunk_overlap=0), HuggingFaceEmbedding(model_name=MODEL)]
    nodes = IngestionPipeline(transformations=steps).run(documents=[Document(text=text) for text in texts_in(folder)])
    np.save(folder / "llama.npy", np.array([node.embedding for node in nodes]))


def search(folder, query):
    from sentence_transformers import SentenceTransformer

    print(np.argsort(np.load(folder / "index.npy") @ -SentenceTransformer(MODEL).encode(query))[:10])


if __name__ == "__main__":
    chosen = {each.__name__: each for each in (sentence_transformers, fastembed, llama_index, search)}[sys.argv[1]]
    chosen(Path(sys.argv[2]), *sys.argv[3:])
