"""Fitting a lesson's steps without a page."""

import numpy as np

from linear_playground.ui.fitting import jobs
from linear_playground.ui.screens.pages import catalogue
from linear_playground.ui.session.visit import Visit

LESSONS = catalogue().lessons


def begun(lesson, step=0):
    visit = Visit()
    visit.choices.arrive(lesson.page)
    visit.choices.take_step(lesson, step)
    return visit


def finished(visit, studies=False):
    page = visit.choices.page
    work = page.work(visit)
    jobs.advance(work.jobs if studies else [work.run], np.inf)
    return page.work(visit).scene


def scene(name, step=0, studies=False, **changes):
    """After so many of a shipped lesson's steps, and then these changes."""
    visit = begun(LESSONS[name], step)
    visit.choices.change(**changes)
    return finished(visit, studies)
