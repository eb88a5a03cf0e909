"""Streamlit's options, with the user's own above the packaged ones.

Streamlit ranks the config.toml beside the app above the user's files. Here it holds only defaults.
"""

import tomllib
from collections.abc import Callable
from pathlib import Path

from streamlit import config

APP = Path(__file__).resolve().parents[2] / "app.py"
PACKAGED = APP.parent / ".streamlit" / "config.toml"


def after_each_reading(adjust: Callable[[], None]) -> None:
    """Streamlit reads its options afresh whenever one of their files changes."""
    config.on_config_parsed(adjust, force_connect=True, lock=True)


def is_packaged(key: str) -> bool:
    return Path(config.get_where_defined(key)).resolve() == PACKAGED.resolve()


def is_users(key: str) -> bool:
    return config.is_manually_set(key) and not is_packaged(key)


def _read(file: Path) -> dict[str, object]:
    try:
        sections = tomllib.loads(file.read_text(encoding="utf-8"))
    except (OSError, tomllib.TOMLDecodeError):  # there is none, or Streamlit has already said what is wrong with it
        return {}
    return {f"{section}.{name}": value for section, values in sections.items() for name, value in values.items()}


def prefer_users_files(*, listening: bool) -> None:
    """Replace each packaged value that one of the user's files sets too. A server that listens keeps its address."""
    packaged = _read(PACKAGED)
    replaceable = {key for key in packaged if is_packaged(key)}
    if listening:
        replaceable.discard("server.address")
    for file in map(Path, config.get_config_files("config.toml")):
        # The installed command may be run in a clone, whose copy of the defaults is no choice of the user's.
        is_copy = (file.parent.parent / "linear_playground.py").exists()
        for key, value in _read(file).items():
            if key in replaceable and not (is_copy and value == packaged[key]):
                config.set_option(key, config._maybe_read_env_variable(value), str(file))


def is_headless() -> bool:
    """The user's choice, or else Streamlit's own default: true on Linux without a display."""
    options = config.get_config_options() if is_users("server.headless") else config._config_options_template
    return bool(options["server.headless"].value)
