"""Short names for what a lesson asks and for its rows, by which two copies are told to be the same."""

import json
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from weakref import WeakKeyDictionary

from linear_playground.ui.data.drawing import Drawing
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.export import long_json
from linear_playground.ui.settings.lessons import Lesson, Step

_known: WeakKeyDictionary[Upload, str] = WeakKeyDictionary()


def of_bytes(pieces: Iterable[bytes]) -> str:
    digest = blake2b(digest_size=6)
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()


def of_values(*values: object) -> str:
    return of_bytes([json.dumps(values, sort_keys=True, default=vars).encode()])


def of_rules(lesson: Lesson) -> str:
    """All that marks depend on. Mending a sentence leaves it as it is."""

    def rules(step: Step) -> object:
        goal, asked = step.goal, step.prediction
        wanted = goal and (goal.measures, goal.findings, goal.settings)
        return step.settings, wanted, asked and (asked.options, asked.answer)

    return of_values(lesson.page.path, sorted(lesson.controls), lesson.settings, *map(rules, lesson.steps))


def of_tables(tables: Mapping[str, Upload]) -> str:
    """Of their cells as they are saved, so it outlasts saving and opening."""
    for upload in tables.values():
        if upload not in _known:
            _known[upload] = of_bytes(long_json.pieces(upload.rows.frame))
    return of_values({role: _known[upload] for role, upload in tables.items()})


def of_drawing(drawing: Drawing | None) -> str:
    return of_values(drawing and (drawing.points.tolist(), drawing.classes))
