"""Words that explain themselves on the stage, and those of them that several charts use."""

from collections.abc import Sequence
from typing import Any, Self

from linear_playground.core.words import Text, commas


class Term(Text):
    """A title, a legend entry or a label, with one plain sentence on what it means."""

    meaning: str

    def __new__(cls, words: str, meaning: str) -> Self:
        term = super().__new__(cls, "{text}", text=words)
        term.meaning = meaning
        return term

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.fields["text"], self.meaning)


def meaning_of(words: str) -> str:
    return words.meaning if isinstance(words, Term) else ""


def noted(title: str, *notes: str) -> str:
    """With what a chart leaves out, in brackets. It means what it did."""
    words = title
    if said := [note for note in notes if note]:
        words = Text("{title} ({note})", title=title, note=commas(said))
    return Term(words, meaning_of(title))


def some_rows(shown: int, total: int) -> str:
    """A note for a title; empty where all the rows are shown."""
    return Text("{shown} of {total} rows", shown=shown, total=total) if shown < total else ""


def class_term(name: str) -> Term:
    return Term(name, Text("The rows whose true class is “{name}”.", name=name))


def probability_of(class_names: Sequence[str]) -> Text:
    """An axis' title. Of two classes, only the second one's probability is drawn."""
    return Text("probability of {name}", name=class_names[1]) if len(class_names) == 2 else Text("probability")


def rival_term(label: str) -> Term:
    return Term(label, Text("Another fit to the same rows, to compare this run with."))


TRAINING_ROWS = Term(Text("train"), Text("The rows that the model learns from."))
TEST_ROWS = Term(Text("test"), Text("Rows that the model never learns from, which show how it does on new data."))
PARTS = {False: TRAINING_ROWS, True: TEST_ROWS}  # by whether it is the test
THIS_RUN = Term(Text("this run"), Text("What the model has learnt with your settings."))
EXACT_FIT = Term(
    Text("exact fit"), Text("The best that this model can do on the training rows: where descent is heading.")
)
BOUNDARY = Term(Text("boundary"), Text("Where the model changes its mind from one class to another."))
MISTAKES = Term(Text("wrong"), Text("Marks a row that the model puts in the wrong class."))
CONFIDENCE = Term(Text("95% confidence"), Text("Where the true curve probably lies, given so few rows."))
LOSS = Term(Text("loss"), Text("How wrong the predictions are, on average."))
SCORES = {
    "accuracy": Term(Text("accuracy"), Text("The share of rows that get the right class.")),
    "R²": Term("R²", Text("The share of the target's variance that the model explains: 1 is perfect, 0 is the mean.")),
    "D²": Term("D²", Text("The share of the deviance that the model explains: 1 is perfect, 0 is the mean.")),
}
EPOCH = Term(Text("epoch"), Text("An epoch is one pass through all training rows."))
STEP = Term(Text("step"), Text("A step is one change of the model's weights."))
