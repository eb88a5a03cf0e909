"""The names of the stage's own controls. `assets/words.js` knows them by their keys."""

from linear_playground.core.words import Text


def _button(label: Text, meaning: Text | None = None) -> dict[str, Text]:
    return {"label": label, "meaning": meaning or label}


WORDS = {
    "restart": _button(Text("Restart"), Text("Go back to before the first step.")),
    "back": _button(Text("Step back"), Text("Go back by one step.")),
    "play": _button(Text("Play"), Text("Watch the model learn, step by step.")),
    "pause": _button(Text("Pause"), Text("Stop at this step.")),
    "forward": _button(Text("Step forward"), Text("Go on by one step.")),
    "save": _button(Text("Save this chart as an image")),
    "enlarge": _button(Text("Make this chart large")),
    "shrink": _button(Text("Put this chart back")),
    "timeline": {"label": Text("Timeline")},
    "progress": {"label": Text("Progress")},
    "chart": {"label": Text("A chart")},
}
