"""A teacher's lesson and students' hand-ins, made without a page."""

import json

import numpy as np

from linear_playground.ui.fitting.jobs import Job
from linear_playground.ui.homework import assignments, hand_ins
from linear_playground.ui.homework.marking import Marking
from linear_playground.ui.models import MODELS
from linear_playground.ui.session import intake
from linear_playground.ui.session.visit import Visit

SIZE = np.arange(40) / 4
PRICE = 3 * SIZE + np.random.default_rng(0).normal(size=40).round(2)
FLATS = "size,price\n" + "".join(f"{size},{price:.2f}\n" for size, price in zip(SIZE, PRICE, strict=True))
ENTRY = {
    "title": "Flats",
    "page": "linear",
    "question": "How large a step?",
    "notice": "",
    "controls": ["eta"],
    "settings": {"data": "upload", "target": "price", "test_fraction": 0, "eta": 0.01, "epochs": 10},
    "steps": [
        {"text": "Guess.", "predict": {"question": "Which?", "options": ["Small", "Large"], "answer": 2}},
        {"text": "Find it.", "goal": {"loss": {"at_most": 1}}},
    ],
}


def lesson_file(table=FLATS, **changes):
    visit = Visit()
    intake.training_table(visit, "flats.csv", table.encode(), {})
    return assignments.download(assignments.made(ENTRY | changes, visit.own_data, MODELS))[1]()


def opened_lesson(raw, name="flats.lesson.json"):
    visit = Visit()
    assignment = assignments.keep(visit, assignments.read(visit, name, raw, MODELS))
    visit.choices.arrive(assignments.start(visit, assignment))
    return visit, assignment


def handed_in(visit, assignment, name="Ada", option=2, claims=(2,), **settings):
    """The student sets these, and claims the goals with them, rightly or not."""
    visit.homework.student, record = name, visit.course.record(assignment.lesson)
    visit.choices.change(**settings)
    record.answers = dict.fromkeys(assignment.lesson.predictions, option)
    record.met = dict.fromkeys(claims, visit.settings())
    record.drawings = dict.fromkeys(claims, visit.canvas.drawing)
    return hand_ins.download(visit, assignment)[1]()


def hand_in(lesson, name="Ada", **work):
    return handed_in(*opened_lesson(lesson), name, **work)


def edited(raw, **changes):
    return json.dumps(json.loads(raw) | changes).encode()


def marking(lesson, *files, name="flats.lesson.json"):
    visit, assignment = opened_lesson(lesson, name)
    for number, raw in enumerate(files):
        hand_ins.take(visit, f"{number}.json", raw)
    return finished(Marking(assignment, visit.homework.pile, {}))


def finished(found):
    Job(found.steps(found.lesson.page.recipe)).advance(np.inf)
    return found


def marks_of(lesson, raw, **options):
    (marks,) = marking(lesson, raw, **options).marked.values()
    return marks
