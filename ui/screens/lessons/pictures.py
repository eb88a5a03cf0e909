"""Each lesson's real main chart, drawn small. It is made once, for all visitors."""

from threading import Lock

from linear_playground.core import DataError
from linear_playground.ui.figures.miniature import miniature
from linear_playground.ui.fitting import jobs
from linear_playground.ui.models import BY_PATH
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.lessons import Lesson

PATIENCE = 5  # seconds for one run. A longer one is pictured as far as it has come
LARGE = 50_000  # cells of X past which a picture does without the optimum and the pins
_made: dict[str, str] = {}
_making = Lock()  # a class arrives all at once


def _key(lesson: Lesson) -> str:
    return repr((lesson.page.path, lesson.after(lesson.pictured)))


def at_hand(lesson: Lesson) -> str | None:
    return _made.get(_key(lesson))


def picture(lesson: Lesson) -> str:
    """Its address; empty for a lesson that opens without a model, as on an upload."""
    with _making:
        if (key := _key(lesson)) not in _made:
            try:
                _made[key] = _drawn(lesson)
            except DataError:
                return ""
        return _made[key]


def _drawn(lesson: Lesson) -> str:
    nobody, page = Visit(), BY_PATH[lesson.page.path]
    nobody.choices.arrive(page)
    nobody.choices.take_step(lesson, lesson.pictured)
    nobody.choices.change(panel="weights")  # no study is needed of side charts that nobody will see
    try:
        work = page.work(nobody)
        jobs.advance([work.run] if work.scene.data.X_train.size > LARGE else work.jobs, PATIENCE)
        return miniature(page.main_picture(page.work(nobody).scene))
    finally:
        nobody.empty()
