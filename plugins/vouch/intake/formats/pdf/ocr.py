"""Recognise the text of a scanned page with RapidOCR, whose models come in its package."""

import math
from functools import cache
from statistics import median
from typing import Any

from vouch.intake.formats.pdf.layout import Page, Run, rows_of
from vouch.intake.formats.pdf.rulings import Rulings
from vouch.intake.formats.pdf.tables import with_tables

_LONGEST_SIDE_PX = 1760  # About 150 dpi. More is slower, and reads body text no better.
_SIZE_OF_HEIGHT, _SAME_SIZE_RATIO = 0.8, 1.4
_SIDEWAYS_RATIO = 1.5
_LEAST_CONFIDENCE = 0.5


def recognise(page: Any) -> Page:
    import numpy as np

    scale = _LONGEST_SIDE_PX / max(page.get_size())
    picture = page.render(scale=scale).to_numpy()[:, :, :3]
    found = _engine()(picture)
    if found.txts and (turns := _quarter_turns(picture, found)):
        found = _engine()(picture := np.ascontiguousarray(np.rot90(picture, turns)))
    height = picture.shape[0] / scale
    # A photograph's shapes are read as stray letters, or with little confidence.
    legible = [at for at, score in enumerate(found.scores or ()) if score >= _LEAST_CONFIDENCE]
    texts = [found.txts[at] for at in legible]
    runs = _runs(texts, found.boxes[legible] / scale, height) if any(len(text) > 2 for text in texts) else []
    return Page(with_tables(runs, Rulings([], []), lambda words: words[0]), "", 0, height, is_picture=True)


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # A worker has one core. Whole pages are turned, since turning single lines misreads short ones.
    options = {"Global.log_level": "critical", "EngineConfig.onnxruntime.intra_op_num_threads": 1}
    return RapidOCR(params=options | {"Global.use_cls": False, "Global.text_score": 0.0, "Rec.rec_batch_num": 1})


def _quarter_turns(picture: Any, found: Any) -> int:
    """How far to turn a page that was scanned sideways or upside down, judged by how well its longest lines read."""
    import numpy as np

    sides = np.ptp(found.boxes, axis=1)
    is_sideways = sides[:, 1].sum() > _SIDEWAYS_RATIO * sides[:, 0].sum()
    if not is_sideways and median(found.scores) > 0.9:
        return 0
    longest = found.boxes[np.argsort(-sides.max(axis=1))[:5]].astype(int)
    crops = [picture[box[:, 1].min() : box[:, 1].max() + 1, box[:, 0].min() : box[:, 0].max() + 1] for box in longest]

    def legibility(turns: int) -> float:
        lines = [np.ascontiguousarray(np.rot90(crop, turns)) for crop in crops]
        return float(sum(_engine().recognize_txt(lines).scores))

    return max((1, 3) if is_sideways else (0, 2), key=legibility)


def _runs(texts: Any, boxes: Any, height: float) -> list[Run]:
    """A box's corners go clockwise from its top left. The page's skew is taken out."""
    slope = median(
        (box[1][1] - box[0][1]) / max(box[1][0] - box[0][0], 1)
        for box in sorted(boxes, key=lambda box: box[0][0] - box[1][0])[:10]
    )
    sizes = [_SIZE_OF_HEIGHT * math.dist(box[0], box[3]) for box in boxes]
    usual, runs = median(sizes), []
    for text, box, size in zip(texts, boxes, sizes, strict=True):
        (x, y), size = box.mean(axis=0), size if size > _SAME_SIZE_RATIO * usual else usual
        left, right = box[:, 0].min() + slope * y + size / 4, box[:, 0].max() + slope * y - size / 4
        if text.strip():
            runs.append(
                Run(text.strip(), left, right, height - (y - slope * x) - 0.3 * size, round(size, 1), False, False)
            )
    # Boxes are a few pixels out, which would blur the edges of columns.
    edge = -math.inf
    for run in sorted(runs, key=lambda run: run.left):
        run.left = edge = edge if run.left - edge < usual / 2 else run.left
    rows = rows_of(sorted(runs, key=lambda run: -run.baseline))
    return [run for row in rows for run in sorted(row, key=lambda run: run.left)]
