"""Below the header: which rows are data, and which are remarks, repeats, totals or malformed."""

import re
from array import array
from collections.abc import Iterable, Iterator

from ...errors import DataError
from .cells import kind
from .layout import RULE, TYPED, Layout, is_comment, span
from .notes import Notes, counted, listing, quoted
from .records import Record

FOOTER_ROWS = 50
EMPTY_ROW = "empty, so skipped."

_REMARK = re.compile(r"[#*©]|(?:notes?|sources?)\b|.*(?:: |:$|：)|\(\d+ rows?|(?:\S+ ){5}", re.I)
_TOTAL_WORDS = "(?:grand )?totals?|totale|totaal|sum|summe|gesamt|итого|всего|合计|总计|合計|總計|합계"
_TOTAL = re.compile(rf"(?:{_TOTAL_WORDS})(?: ?[:(].*)?", re.I)
_AVERAGE = re.compile(r"(?:average|mean|avg|median|count|min|max|平均值?):?", re.I)


def is_footer(cells: list[str], layout: Layout) -> bool:
    """Whether a row at the end of the table is a total or a remark."""
    filled = [(j, cell.strip()) for j, cell in enumerate(cells[: layout.fields]) if cell.strip()]
    if not filled:
        return True
    j, label = filled[0]
    if kind(label) != "word" or layout.sample[j].count(label) > 1:
        return False
    misplaced = layout.kinds[j] in TYPED
    if _TOTAL.fullmatch(label) or (misplaced and _AVERAGE.fullmatch(label)):
        return layout.width > 1 or misplaced
    if layout.width == 1:
        return misplaced and bool(_REMARK.match(label))
    sparse = len(cells) != layout.fields or len(filled) <= layout.width / 2
    return sparse and (misplaced or len(cells) == 1 or bool(_REMARK.match(label)))


def data_rows(
    records: Iterable[Record], layout: Layout, separator: str | None, ragged: bool, notes: Notes
) -> Iterator[Record]:
    """The rows of data, each with `layout.fields` cells. Every other line gets a note."""
    names = [cell.casefold() for cell in layout.header.cells] if layout.header else []
    del names[span(names) :]
    full = f"the {counted(layout.width, 'cell')} of a row"
    too_long = array("q")
    kept = 0
    for record in _without_footer(records, layout, notes):
        line, cells, stray_quote = record
        length, first = span(cells), cells[0].strip()
        if first[:1] in "-=+:" and RULE.fullmatch("".join(cells)):
            notes.line(line, "skipped as a ruled line.")
        elif first[:1] in "#/%`" and is_comment([first, *cells[1:]], separator):
            notes.line(line, "skipped as a comment.")
        elif names and first.casefold() == names[0] and [c.strip().casefold() for c in cells[:length]] == names:
            notes.line(line, "skipped as a repeat of the header.")
        elif length == 1 < layout.width and layout.kinds[0] in TYPED and kind(first) == "word":
            notes.line(line, "skipped as a remark between the rows.")
        elif len(cells) > layout.fields and length > layout.width:
            too_long.append(line)
            notes.line(line, f"skipped for having more than {full}.")
        else:
            if stray_quote:
                notes.line(line, "a quotation mark that is never closed was ignored.")
            if len(cells) < layout.width and not ragged:
                notes.line(line, f"fewer than {full}, so the last ones were read as gaps.")
            if len(cells) != layout.fields:
                record = record._replace(cells=(cells + [""] * layout.fields)[: layout.fields])
            kept += 1
            yield record
    # Leaving out this many would give a model of some other data.
    if len(too_long) > max(2, kept / 10):
        raise DataError(
            f"Lines {listing(too_long)} have more than {full}. "
            "Put quotes around values that hold the separator, or choose another separator."
        )
    if not kept:
        raise DataError("The file has no rows of data. Check the header row and the separator.")


def _without_footer(records: Iterable[Record], layout: Layout, notes: Notes) -> Iterator[Record]:
    """The rows that are not empty. The latest are held back, since a footer is known only at the end."""
    held: list[Record] = []
    first_empty = last_empty = 0
    for record in records:
        if record.line < layout.first_line:
            continue
        if not span(record.cells):
            first_empty = first_empty or record.line
            last_empty = record.line if len(record.cells) > 1 else last_empty
            continue
        if first_empty:
            for line in range(first_empty, record.line):
                notes.line(line, EMPTY_ROW)
            first_empty = 0
        held.append(record)
        if len(held) == 2 * FOOTER_ROWS:
            yield from held[:FOOTER_ROWS]
            del held[:FOOTER_ROWS]
    if first_empty:  # rows of bare separators are worth a word, blank lines at the end are not
        for line in range(first_empty, last_empty + 1):
            notes.line(line, EMPTY_ROW)
    end = len(held)
    while end > 1 and is_footer(held[end - 1].cells, layout):
        end -= 1
    yield from held[:end]
    for record in held[end:]:
        beginning = quoted(" ".join(held[end].cells))
        notes.line(record.line, f"skipped as a total or footer, beginning {beginning}.")
