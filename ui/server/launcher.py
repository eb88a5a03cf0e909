"""The `linear-playground` command: Streamlit's `run` on the installed app, with a table and one option of its own."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from streamlit import config
from streamlit.web import bootstrap, cli

from . import options
from .welcome import TABLE_VARIABLE

USAGE = """Usage: linear-playground [TABLE] [--classroom] [Streamlit's options, such as --server.port 8600]

  TABLE        Open the app on this file, such as my.csv. Every visitor starts with it.
  --classroom  Let other computers on this network connect, and print their address.

`streamlit run --help` lists the other options."""


def check_table(path: Path) -> None:
    """Stop with one line if the app could not open this file."""
    import_module("linear_playground.ui.server.lifespan")  # it limits NumPy's threads, so it must load first
    from linear_playground.core import DataError, read_table

    if not os.path.isfile(path):
        sys.exit(f"Cannot open {path}: there is no such file.")
    try:
        path.open("rb").close()
        read_table(path)
    except OSError as error:
        sys.exit(f"Cannot open {path}: {error.strerror}.")
    except DataError as error:
        sys.exit(f"Cannot read {path} as a table. {' '.join(str(error).split())}")


@click.command("linear-playground", add_help_option=False)
@click.argument("table", required=False, envvar=TABLE_VARIABLE)
@click.option("--classroom", is_flag=True)
@click.option("-h", "--help", "wants_help", is_flag=True)
@cli.configurator_options
def main(table: str | None, classroom: bool, wants_help: bool, **flags: Any) -> None:
    if wants_help:
        print(USAGE)
        return
    if table is not None:
        check_table(Path(table))
        os.environ[TABLE_VARIABLE] = str(Path(table).absolute())

    def choose_options() -> None:
        options.prefer_users_files(listening=False)
        if classroom and not options.is_users("server.address"):
            config.set_option("server.address", "0.0.0.0", "--classroom")

    options.after_each_reading(choose_options)
    # For a user who sets server.headless to false, this would rewrite files in their home folder.
    bootstrap._update_global_skills_in_background = lambda: None
    cli._main_run(str(options.APP), flag_options=flags)


if __name__ == "__main__":
    main()
