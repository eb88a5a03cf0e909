"""The file that a student hands in. It holds settings and answers, and no result: those are worked out again."""

import json
from typing import Any

from linear_playground.core import DataError
from linear_playground.core.words import Text, reason, together
from linear_playground.ui.data.drawing import Drawing
from linear_playground.ui.data.own import OwnData
from linear_playground.ui.export.saved import Content, Download, Format, drawing_in, file_stem, plain_drawing
from linear_playground.ui.session.homework import Assignment, Attempt, HandIn
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.defaults import completed, differences
from linear_playground.ui.settings.lesson_format import MOST_STEPS
from linear_playground.ui.settings.pins import MOST_PINS
from linear_playground.ui.settings.table import SETTINGS, checked
from linear_playground.ui.settings.values import Settings

from . import digests

FORMAT = Format(
    "linear-playground hand-in",
    version=1,
    damaged=Text("This is not a hand-in, or it is damaged. Ask for another copy."),
    newer=Text("This hand-in was saved by a newer Linear Playground. Update to open it."),
)
LONGEST_NAME, LONGEST_ANSWER, LONGEST_SETTINGS = 80, 5_000, 100_000  # in letters
MOST_HAND_INS = 500
PARSED = 8  # bytes of memory for a byte of JSON
BESIDE_THE_RUN = ("pins", "lesson", "step", "present", "task", "tool")


def run_of(settings: Settings) -> dict[str, Any]:
    """The fewest choices that give this run, wherever it was made."""
    return {name: value for name, value in differences(settings).items() if name in SETTINGS.keys() - BESIDE_THE_RUN}


def download(visit: Visit, assignment: Assignment) -> Download:
    """Of the work as it stands. The student's table goes with it only where the teacher cannot have it."""
    lesson, settings, own, homework = assignment.lesson, visit.settings(), visit.own_data, visit.homework
    record = visit.course.record(lesson)
    runs = [settings, *({**settings, **pin.run} for pin in settings["pins"])]
    content = {
        "name": homework.student,
        "lesson": {
            "name": lesson.name,
            "title": lesson.title,
            "rules": digests.of_rules(lesson),
            "rows": digests.of_tables(_tables_in_use(visit, assignment).tables),
        },
        "answer": homework.answers.get(lesson.name, ""),
        "predictions": {str(step): option for step, option in record.answers.items()},
        "goals": {str(step): _plain(met, record.drawings.get(step)) for step, met in record.met.items()},
        "runs": [_plain(run, own.drawing) for run in runs],
    }
    return FORMAT.download(f"{file_stem(homework.student, lesson.title)}.hand-in", content, carried(visit, assignment))


def _tables_in_use(visit: Visit, assignment: Assignment) -> OwnData:
    runs = [visit.settings(), *visit.course.record(assignment.lesson).met.values()]
    return OwnData(visit.own_data.tables).used_by(*(run["data"] for run in runs))


def carried(visit: Visit, assignment: Assignment) -> OwnData:
    own = _tables_in_use(visit, assignment)
    return OwnData() if assignment.own.tables or all(upload.public for upload in own.tables.values()) else own


def _plain(settings: Settings, drawing: Drawing | None) -> Content:
    return {"settings": run_of(settings), **plain_drawing(drawing if settings["data"] == "drawn" else None)}


def take(visit: Visit, file: str, raw: bytes) -> None:
    """Onto the pile, or among those that it refuses."""
    pile = visit.homework.pile
    try:
        hand_in = read(visit, file, raw)
        if not any((other.file, other.digest) == (file, hand_in.digest) for other in pile.hand_ins):
            _make_room(visit, hand_in)
            pile.hand_ins.append(hand_in)
    except DataError as error:
        pile.refused[file] = reason(error)
    else:
        pile.refused.pop(file, None)


def _make_room(visit: Visit, hand_in: HandIn) -> None:
    if len(visit.homework.pile.hand_ins) >= MOST_HAND_INS:
        raise DataError(Text("At most {most} hand-ins can be marked at once.", most=MOST_HAND_INS))
    with visit.room_to_read(Text("Mark fewer hand-ins at once.")) as take_room:
        take_room(hand_in.size + sum(upload.size for upload in hand_in.tables.values()))


def read(visit: Visit, file: str, raw: bytes) -> HandIn:
    """Raises DataError."""

    def made(content: Content, own: OwnData) -> HandIn:
        lesson, runs, goals = content["lesson"], content["runs"], content["goals"]
        if not 1 <= len(runs) <= 1 + MOST_PINS or max(len(goals), len(content["predictions"])) > MOST_STEPS:
            raise ValueError("more than any lesson leaves")
        return HandIn(
            file=file,
            size=PARSED * len(json.dumps([runs, goals])) + 4 * LONGEST_ANSWER,
            digest=digests.of_bytes([raw]),
            student=one_line(_text(content["name"], LONGEST_NAME)),
            lesson=_text(lesson["name"], 255),
            title=_text(lesson["title"], LONGEST_ANSWER),
            rules=_text(lesson["rules"], 64),
            rows=_text(lesson["rows"], 64),
            answer=_text(content["answer"], LONGEST_ANSWER),
            predictions={_number(step): _number(option) for step, option in content["predictions"].items()},
            goals={_number(step): _attempt(attempt) for step, attempt in goals.items()},
            runs=[_attempt(run) for run in runs],
            tables=own.tables,
        )

    return FORMAT.read(visit, raw, made)


def one_line(name: str) -> str:
    """Without unseen characters, by which two names could look alike, or a line could be turned round."""
    return "".join(filter(str.isprintable, " ".join(name.split()))).strip()


def _text(value: object, most: int) -> str:
    if not isinstance(value, str):
        raise TypeError("not text")
    return value[:most]


def _number(value: object) -> int:
    return int(str(value)[:9])


def _attempt(saved: Content) -> Attempt:
    if len(json.dumps(saved["settings"])) > LONGEST_SETTINGS:
        raise ValueError("more than any page writes")
    chosen, complaints = checked(saved["settings"])
    if complaints:
        raise DataError(together(Text("It holds a setting that no page could have written."), complaints[0]))
    return Attempt(completed(run_of(completed(chosen))), drawing_in(saved))
