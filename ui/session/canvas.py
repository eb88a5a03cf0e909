"""A visitor's drawing, and the edits that led to it."""

from dataclasses import dataclass, field

from linear_playground.ui.data.drawing import Drawing

MOST_UNDO = 100


@dataclass
class Canvas:
    drawing: Drawing = field(default_factory=Drawing)
    earlier: list[Drawing] = field(default_factory=list)
    held: int | None = None  # the point being dragged
    may_replace: bool = False  # the visitor has agreed that a copy of other data takes the drawing's place

    @property
    def is_empty(self) -> bool:
        return not len(self.drawing.points)

    def replace(self, drawing: Drawing) -> None:
        self.earlier = [*self.earlier[-MOST_UNDO:], self.drawing]
        self.drawing, self.held, self.may_replace = drawing, None, False

    def undo(self) -> None:
        if self.earlier:
            self.drawing, self.held = self.earlier.pop(), None
