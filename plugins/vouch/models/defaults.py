"""The default models' pinned revisions, and how a copy of the vetting stages' embedder is recognised."""

import hashlib
from functools import cache
from pathlib import Path

# The weights of the sanitising and bias stages were trained on this model's vectors.
VETTING_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"

# Prepared models, vectors and cached scores are keyed by name alone, so moving a pin needs new keys for all three.
REVISIONS = {
    VETTING_EMBEDDER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "deepset/tinyroberta-squad2": "12b287c9df677e28b07f0a023850dba68c997dbf",
    "dslim/bert-base-NER": "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
}

# Saving a model again changes its file but not its last layer, and fine-tuning changes that layer.
_LAST_LAYER = "encoder.layer.5.output.dense.weight"
_LAST_LAYER_SHA256 = "2386fe2f9d990b30b18e436bd981e6eafd7362955346c19cb5db6701ccda7fd7"


@cache
def is_vetting_embedder(name: str) -> bool:
    """Whether `name` is that model's name, or a folder that holds its weights."""
    if name == VETTING_EMBEDDER:
        return True
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(Path(name).expanduser() / "model.safetensors", "numpy") as weights:
            return hashlib.sha256(weights.get_tensor(_LAST_LAYER).tobytes()).hexdigest() == _LAST_LAYER_SHA256
    except (OSError, SafetensorError, TypeError):  # NumPy has no type for bfloat16.
        return False
