"""What is said to a user: whole sentences with named fields, and numbers and lists as a sentence would write them."""

import re
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral, Real
from string import Formatter
from typing import Any, Self

Translate = Callable[[str, str], str]  # from an English template and its context to another language's template
_NEEDS_SPACE = re.compile("[一-鿿][0-9A-Za-zα-ω]|[0-9A-Za-zα-ω²%][一-鿿]")


class Text(str):
    """An English string that remembers its template and fields, so that it can be said again in another language.

    A bare field is written as a sentence would have it: 0.123, 12,000, “a” and “b”. `{n:#row}` is "3 rows", and
    `{n:#class has|classes have}` spells both forms out. A field that is a Text, or an error raised with one, is
    translated with it; any other string is a user's own, and stays as it is, braces and all. The context tells a
    translator which meaning a short template has: `Text("Start", "first weights")`.
    """

    template: str
    context: str
    fields: dict[str, Any]

    def __new__(cls, template: str, context: str = "", /, **fields: Any) -> Self:
        fields = {name: _lasting(value) for name, value in fields.items()}
        text = super().__new__(cls, _Wording(None).vformat(template, (), fields) if fields else template)
        text.template, text.context, text.fields = template, context, fields
        return text

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.template, self.context, self.fields)

    def but(self, **changes: Any) -> "Text":
        """With other values for those of these fields that it has."""
        return _rebuilt(self.template, self.context, {n: changes.get(n, value) for n, value in self.fields.items()})

    def translated(self, translate: Translate) -> str:
        template = translate(self.template, self.context)
        if not self.fields:
            return template
        wording, said = _Wording(translate), ""
        for words, name, spec, conversion in wording.parse(template):
            said = _set_after(said, words)
            if name:
                value = wording.convert_field(self.fields[name], conversion)
                said = _set_after(said, wording.format_field(value, spec or ""))
        return said


def _set_after(before: str, after: str) -> str:
    """Chinese has a space beside a Latin word or a number, and a translator cannot know which a field will hold."""
    return f"{before} {after}" if _NEEDS_SPACE.fullmatch(before[-1:] + after[:1]) else before + after


def _rebuilt(template: str, context: str, fields: dict[str, Any]) -> Text:
    return Text(template, context, **fields)


def _lasting(value: Any) -> Any:
    """An iterator can be read only once, and an error holds on to all that its traceback does."""
    if isinstance(value, Exception):
        return reason(value)
    return list(value) if isinstance(value, Iterator) else value


def reason(error: Exception) -> str:
    """An error's message. Unlike `str(error)`, it is still a Text if it was raised as one."""
    return error.args[0] if error.args and isinstance(error.args[0], Text) else str(error)


class _Wording(Formatter):
    def __init__(self, translate: Translate | None) -> None:
        self.translate = translate

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Text) and self.translate:
            value = value.translated(self.translate)
        if format_spec == "lower":
            return str(value).lower()
        if format_spec.startswith("#"):
            one, _, many = format_spec[1:].partition("|")
            return f"1 {one}" if value == 1 else f"{value:,} {many or one + 's'}"
        if format_spec or isinstance(value, str):
            return format(value, format_spec)
        if isinstance(value, Integral):
            return f"{value:,}"
        if isinstance(value, Real):
            return figure(float(value))
        return self.format_field(listing(value), "") if isinstance(value, Iterable) else str(value)


def figure(value: float, digits: int = 3) -> str:
    """A number to a few significant digits, with an exponent only where it is huge or tiny."""
    if 10**digits - 0.5 <= abs(value) < 1e7:
        return f"{value:,.0f}"
    return f"{value + 0.0:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def rounded(value: float, digits: int = 2) -> float:
    """A setting that is easy to read and type."""
    return float(f"{value:.{digits}g}")


def quoted(name: object) -> str:
    """A user's text, on one line and short enough for a sentence."""
    if isinstance(name, Text):
        return Text("“{name}”", name=name)
    text = " ".join(str(name).split())
    if not text:
        return Text("“(no name)”")
    return f"“{text}”" if len(text) <= 80 else f"“{text[:79]}…”"


def verbatim(text: str) -> Text:
    """A user's words or a number, where a Text is asked for."""
    return text if isinstance(text, Text) else Text("{text}", text=text)


def lowered(label: str) -> Text:
    """A label, for the middle of a sentence."""
    return Text("{label:lower}", label=label)


def joined(items: Iterable[object], most: int = 5, total: int = 0) -> Text:
    """a, b and 3 more. `total` is for items that are only the first of more."""
    words = [item if isinstance(item, str) else str(item) for item in items]
    total = max(total, len(words))
    if total > min(most + 1, len(words)):
        words[most:] = [Text("{n} more", n=total - len(words[:most]))]
    if len(words) < 2:
        return verbatim(words[0] if words else "")
    return Text("{others} and {last}", others=commas(words[:-1]), last=words[-1])


def commas(items: Iterable[str]) -> Text:
    """a, b, c."""
    return _strung(list(items), lambda before, after: Text("{before}, {after}", before=before, after=after))


def semicolons(items: Iterable[str]) -> Text:
    """a; b; c."""
    return _strung(list(items), lambda before, after: Text("{before}; {after}", before=before, after=after))


def listing(names: Iterable[object], most: int = 5) -> Text:
    """“a”, “b” and 3 more."""
    return joined(map(quoted, names), most)


def together(*sentences: str) -> Text:
    """One after another, without the empty ones. Not every language puts a space between them."""
    said = [sentence for sentence in sentences if sentence]
    return _strung(said, lambda before, after: Text("{before} {after}", before=before, after=after))


def sentences(said: str) -> list[Text]:
    """What was put `together`, apart again."""
    text = verbatim(said)
    if text.template == "{before} {after}":
        return sentences(text.fields["before"]) + sentences(text.fields["after"])
    return [text]


def _strung(parts: list[str], pair: Callable[[str, str], Text]) -> Text:
    """By halves, so that a long list does not nest deeply."""
    if len(parts) < 2:
        return verbatim(parts[0] if parts else "")
    half = len(parts) // 2
    return pair(_strung(parts[:half], pair), _strung(parts[half:], pair))
