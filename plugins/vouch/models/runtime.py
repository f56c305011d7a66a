"""Runs an exported model on ONNX Runtime, without torch, transformers or the network."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from vouch.models.engine import Card, Input

onnxruntime.disable_telemetry_events()


def has_headroom(card: Card) -> bool:
    """Embedding is most of a run, so its weights give up some precision to keep the fast product on every CPU."""
    return card.dimensions > 0


def session_options(*, headroom: bool = False) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.log_severity_level = 4
    # On x86 without VNNI the fast product saturates on weights without headroom, which moves every score.
    if not headroom and not _has_vnni():
        options.add_session_config_entry("session.x64quantprecision", "1")
    return options


def _has_vnni() -> bool:
    """Only Linux is asked, since a wrong "no" costs some speed and no accuracy."""
    try:
        return b"vnni" in Path("/proc/cpuinfo").read_bytes()
    except OSError:
        return False


def open_session(graph: Path, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
    # On CPUs this fused kernel is several times slower than the two that it replaces.
    slow = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=slow)


def feed(session: onnxruntime.InferenceSession, tokenizer: Tokenizer, text: Input) -> dict[str, np.ndarray]:
    encoding = tokenizer.encode(text) if isinstance(text, str) else tokenizer.encode(*text)
    columns = {"input_ids": encoding.ids, "token_type_ids": encoding.type_ids}
    return {each.name: np.array([columns[each.name]], np.int64) for each in session.get_inputs()}


class OnnxEngine:
    """Runs inputs one at a time, each on one thread.

    Dynamic quantisation takes its scales from the whole batch, so a batch would let one text change another's result.
    Single inputs also need no padding, and no thread spins while it waits for work.
    """

    def __init__(self, graph: Path, tokenizer: Tokenizer, card: Card, threads: int) -> None:
        self.card = card
        self.tokenizer = tokenizer
        self._threads = threads
        self._session = open_session(graph, session_options(headroom=has_headroom(card)))

    def run(self, inputs: Sequence[Input], prompt: str = "") -> list[np.ndarray]:
        if self._threads == 1 or len(inputs) < 2:
            return [self._run_one(each, prompt) for each in inputs]
        # A pool that outlived the call would not survive a fork.
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(lambda each: self._run_one(each, prompt), inputs))

    def _run_one(self, text: Input, prompt: str) -> np.ndarray:
        prompted = prompt + text if isinstance(text, str) else text
        return self._session.run(None, feed(self._session, self.tokenizer, prompted))[0][0]
