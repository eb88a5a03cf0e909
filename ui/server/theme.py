"""The app's look, wherever the user has chosen none.

In config.toml, a colour under [theme.light] would beat the user's under [theme], and undo their `base`.
"""

from streamlit import config
from streamlit.config_option import ConfigOption

FONT_SIZE = 15
PRIMARY = {"light": "#6d43d6", "dark": "#9470f0"}


def fill_in() -> None:
    defaults: dict[str, int | str] = {"theme.baseFontSize": FONT_SIZE}
    if base := config.get_option("theme.base"):
        defaults["theme.primaryColor"] = PRIMARY.get(base, PRIMARY["light"])
    elif not config.is_manually_set("theme.primaryColor"):
        defaults |= {f"theme.{mode}.primaryColor": colour for mode, colour in PRIMARY.items()}
    for key, value in defaults.items():
        if not config.is_manually_set(key):
            config.set_option(key, value, ConfigOption.STREAMLIT_DEFINITION)
