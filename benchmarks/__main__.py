"""Prints the tables of docs/performance.md. Name parts to run only those."""

import sys

from . import classroom, diagnostics, features, greed, library, pages, penalties, verdict

PARTS = {
    "pages": pages.measure,
    "classroom": classroom.measure,
    "features": features.measure,
    "memory": classroom.memory,
    "greed": greed.measure,
    "fits": library.exact_fits,
    "descent": library.per_row_descent,
    "path": penalties.lasso_paths,
    "tuning": penalties.tunings,
    "sparse": penalties.sparse_fits,
    "slider": penalties.slider,
    "diagnostics": diagnostics.measure,
    "reading": library.reading,
    "alarms": verdict.sound_models,
    "faults": verdict.faulty_models,
}

if unknown := set(sys.argv[1:]) - PARTS.keys():
    sys.exit(f"There is no part {unknown.pop()}. The parts are: {', '.join(PARTS)}.")
for name in sys.argv[1:] or PARTS:
    for line in PARTS[name]():
        print(line, flush=True)
    print()
