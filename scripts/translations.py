"""Keeps the catalogues in ui/locales in step with the source: `python -m scripts.translations --help`."""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from string import Formatter
from zlib import crc32

import click
from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from linear_playground.core.words import Text
from linear_playground.ui.language import ENGLISH, LOCALES, NAMES, paragraphs

ROOT = Path(__file__).resolve().parents[1]
# A file's words are in the first catalogue with a pattern that its path starts with.
AREAS = {
    "homework": r".*homework|ui/export/(experiment|saved)|ui/screens/(shell/joining|dropzone)|ui/session/intake",
    "course": r"lessons/|.*(lesson|theory|goal|course)|ui/screens/model/page",
    "tables": r"core/data/",
    "models": r"core/",
    "settings": r"sample_data/|ui/(settings|data|session|widgets)/",
    "stage": r"ui/(figures|stage)/|ui/screens/(start|model/(content|editing))|pages/start",
    "frame": r"ui/server/|ui/screens/(sidebar/|shell/|pages|model/(live|gestures|details))",
    "screens": r"",
}
MAKERS = {
    "core/words.py": {"_rebuilt"},
    "ui/language.py": {"tr", "shipped"},
    "ui/data/recorded_notes.py": {"_recognised"},
}  # they pass templates on
HEADER = 'msgid ""\nmsgstr ""\n"Language: {code}\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n\n'

Key = tuple[str, str]  # a template and its context


@dataclass(frozen=True)
class Use:
    file: str
    template: str | None  # None where it is no literal
    context: str = ""
    fields: frozenset[str] | None = frozenset()  # None where they are passed with **

    @property
    def key(self) -> Key:
        return self.template or "", self.context


def in_python(file: str, source: str) -> Iterator[Use]:
    def calls(node: ast.AST) -> Iterator[ast.Call]:
        if isinstance(node, ast.FunctionDef) and node.name in MAKERS.get(file, ()):
            return
        if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in ("Text", "tr"):
            yield node
        for child in ast.iter_child_nodes(node):
            yield from calls(child)

    for call in calls(ast.parse(source)):
        literals = [arg.value for arg in call.args if isinstance(arg, ast.Constant) and isinstance(arg.value, str)]
        names = [keyword.arg for keyword in call.keywords]
        if not literals or len(literals) < len(call.args):
            yield Use(f"{file}:{call.lineno}", None)
        else:
            yield Use(file, literals[0], "".join(literals[1:]), None if None in names else frozenset(map(str, names)))


def _in_data_files() -> Iterator[Use]:
    """Whatever the app marks as `shipped` when it reads them."""
    from linear_playground.ui.screens.pages import catalogue
    from linear_playground.ui.settings.presets import SAMPLES

    held = {
        "lessons/": [words for lesson in catalogue().lessons.values() for words in lesson.prose()],
        "sample_data/samples.toml": [value for sample in SAMPLES.values() for value in sample.values()],
    }
    for path in sorted(ROOT.glob("ui/**/*.md")):
        held[path.relative_to(ROOT).as_posix()] = paragraphs(path.read_text(encoding="utf-8"))
    for file, content in held.items():
        yield from (Use(file, text.template) for text in content if isinstance(text, Text))


@cache
def uses() -> list[Use]:
    found = []
    for path in sorted(path for folder in ("core", "ui", "pages") for path in (ROOT / folder).rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        if re.search(r"\b(Text|tr)\(", source):
            found += in_python(path.relative_to(ROOT).as_posix(), source)
    return [*found, *_in_data_files()]


def wanted(area: str) -> dict[Key, Use]:
    """The first use of each of an area's templates."""
    found: dict[Key, Use] = {}
    for use in uses():
        if use.template and area == next(name for name, pattern in AREAS.items() if re.match(pattern, use.file)):
            found.setdefault(use.key, use)
    return found


def read(code: str, area: str) -> dict[Key, str]:
    """A fuzzy entry counts as untranslated, as it does in the app."""
    path = LOCALES / code / f"{area}.po"
    catalog = read_po(BytesIO(path.read_bytes() if path.exists() else b""), abort_invalid=True)
    entries = [*(entry for entry in catalog if entry.id), *catalog.obsolete.values()]
    return {(str(e.id), e.context or ""): "" if e.fuzzy else str(e.string or "") for e in entries}


def write(code: str, area: str, translations: Mapping[Key, str]) -> None:
    """Without dates and line numbers, so that a file changes only when its words do."""
    catalog, body = Catalog(), BytesIO()
    for key, use in wanted(area).items():
        entry = catalog.add(key[0], translations.get(key, ""), [(use.file, 0)], context=use.context or None)
        entry.flags = set() if use.fields == frozenset() else {"python-brace-format"}
    write_po(body, catalog, width=120, omit_header=True, include_lineno=False)
    path = LOCALES / code / f"{area}.po"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(HEADER.format(code=code).encode() + body.getvalue().rstrip() + b"\n")


def known(code: str, area: str) -> dict[Key, str]:
    """An area's translations, and the other areas' where it has none."""
    return {key: words for name in (*AREAS, area) for key, words in read(code, name).items() if words}


def _fields(template: str) -> set[tuple[str, str, str | None]]:
    """How a language counts things is its own affair: `{n:#row}` may become `{n}`."""
    parts = Formatter().parse(template)
    return {(name, re.sub("^#.*", "", spec or ""), how) for _, name, spec, how in parts if name is not None}


def is_mismatched(use: Use, words: str) -> bool:
    try:
        return use.fields != frozenset() and _fields(words) != _fields(use.key[0])
    except ValueError:
        return True


def source_faults(found: Sequence[Use]) -> Iterator[str]:
    for use in found:
        if use.template is None:
            yield f"{use.file}: the template is not a literal"
        elif use.fields and use.fields != {name for name, *_ in _fields(use.template)}:
            yield f"{use.file}: the fields given are not those of {use.template!r}"


def catalogue_faults(needed: Mapping[Key, Use], held: Mapping[Key, str]) -> Iterator[str]:
    for key, use in needed.items():
        if not held.get(key):
            yield f"missing or fuzzy: {key[0]!r}"
        elif is_mismatched(use, held[key]):
            yield f"other fields or formats: {key[0]!r}"
    yield from (f"obsolete: {key[0]!r}" for key in held if key not in needed)


def faults(code: str, areas: Sequence[str] = tuple(AREAS)) -> Iterator[str]:
    held = {area: read(code, area) for area in AREAS}
    versions = defaultdict(set)
    for area in AREAS:
        for key, words in held[area].items():
            versions[key].add(words)
    for area in areas:
        yield from (f"{code}/{area}.po: {fault}" for fault in catalogue_faults(wanted(area), held[area]))
        for key in held[area]:
            if len(differing := sorted(versions[key] - {""})) > 1:
                yield f"{code}/{area}.po: {key[0]!r} is translated as {differing}. Agree, or give it a context."


def _tag(key: Key) -> str:
    return f"{crc32(repr(key).encode()) % 16**6:06x}"


language_option = click.option(
    "--language", "code", type=click.Choice([c for c in NAMES if c != ENGLISH]), default="zh"
)
areas_argument = click.argument("areas", nargs=-1, type=click.Choice(list(AREAS)))


@click.group()
def main() -> None:
    """Each command works on the catalogues that you name, or on all."""


@main.command()
@language_option
@areas_argument
def update(code: str, areas: Sequence[str]) -> None:
    """Bring catalogues up to date, and list what is untranslated: a tag and the English on each line."""
    # All are read before any is written, or the words of a file that has moved to a later area would be lost.
    for area, translations in {area: known(code, area) for area in areas or AREAS}.items():
        file = ""
        write(code, area, translations)
        for key, use in wanted(area).items():
            if key not in translations:
                if use.file != file:
                    click.echo(f"# {area}: {(file := use.file)}")
                english = key[0].replace("\n", "↵")
                click.echo(f"{_tag(key)} {english}  # {use.context}" if use.context else f"{_tag(key)} {english}")


@main.command()
@language_option
@areas_argument
def fill(code: str, areas: Sequence[str]) -> None:
    """Take translations from standard input: a tag and the translation on each line, with ↵ for a line break."""
    lines = (line.partition(" ") for line in sys.stdin.read().splitlines() if line and not line.startswith("#"))
    given = {tag: words.replace("↵", "\n") for tag, _, words in lines}
    unused = set(given)
    for area in areas or AREAS:
        if new := {key: given[_tag(key)] for key in wanted(area) if _tag(key) in given}:
            write(code, area, known(code, area) | new)
            unused -= set(map(_tag, new))
    for fault in [*(f"no entry has the tag {tag}" for tag in unused), *faults(code, areas or tuple(AREAS))]:
        click.echo(fault)


@main.command()
@language_option
@areas_argument
def check(code: str, areas: Sequence[str]) -> None:
    """List what the tests would fail on."""
    if found := [*source_faults(uses()), *faults(code, areas or tuple(AREAS))]:
        raise click.ClickException("\n".join(found))


if __name__ == "__main__":
    main()
