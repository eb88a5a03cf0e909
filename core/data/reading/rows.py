"""Below the header: which rows are data, and which are remarks, repeats, totals or malformed."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence

from ...errors import DataError
from ...words import Text, joined, quoted
from .cells import is_label
from .head import TYPED
from .layout import Layout
from .notes import Notes
from .records import RULE, WHITESPACE, Record, is_comment, span

FOOTER_ROWS = 50
EMPTY_ROW = Text("empty, so skipped.")
RULE_STARTS, COMMENT_STARTS = "-=+:", "#/%`"

_REMARK = re.compile(r"[#*©]|(?:notes?|sources?)\b|.*(?:: |:$|：)|\(\d+ rows?|(?:\S+ ){5}", re.I)
_TOTAL_WORDS = "(?:grand )?totals?|totale|totaal|sum|summe|gesamt|итого|всего|合计|总计|合計|總計|합계"
_TOTAL = re.compile(rf"(?:{_TOTAL_WORDS})(?: ?[:(].*)?", re.I)
_AVERAGE = re.compile(r"(?:average|mean|avg|median|count|min|max|平均值?):?", re.I)


class Rows:
    """The rules for the rows of a table, for whichever parser asks. Every line that is not data gets a note."""

    def __init__(self, layout: Layout, notes: Notes, keep_all: bool) -> None:
        """With `keep_all`, as for new rows, whatever may be a row stays, and what is wrong with it is recorded."""
        self.layout, self.notes, self.keep_all = layout, notes, keep_all
        self.names = [cell.casefold() for cell in layout.header.cells] if layout.header else []
        del self.names[span(self.names) :]
        self.bad_rows: dict[int, str] = {}
        self.footer_rows = 0  # that were kept

    def is_footer(self, cells: Sequence[str]) -> bool:
        """Whether a row at the end of the table is a total or a remark."""
        layout = self.layout
        filled = [(j, cell.strip()) for j, cell in enumerate(cells[: layout.fields]) if cell.strip()]
        if not filled:
            return True
        j, label = filled[0]
        if not is_label(label) or layout.sample[j].count(label) > 1:
            return False
        misplaced = layout.kinds[j] in TYPED
        if _TOTAL.fullmatch(label) or (misplaced and _AVERAGE.fullmatch(label)):
            return layout.width > 1 or misplaced
        if layout.width == 1:
            return misplaced and bool(_REMARK.match(label))
        sparse = len(cells) != layout.fields or len(filled) <= layout.width / 2
        return sparse and (misplaced or len(cells) == 1 or bool(_REMARK.match(label)))

    def why_skipped(self, cells: list[str]) -> str | None:
        """The note for a row among the data that is none."""
        layout, first = self.layout, cells[0].strip()
        full = layout.width if self.keep_all else None
        if first[:1] in RULE_STARTS and RULE.fullmatch("".join(cells)) and not (full and {*cells} == {"-"}):
            return Text("skipped as a ruled line.")
        if first[:1] in COMMENT_STARTS and is_comment([first, *cells[1:]], layout.separator, full):
            return Text("skipped as a comment.")
        if self.names[:1] == [first.casefold()] and [c.strip().casefold() for c in cells[: span(cells)]] == self.names:
            return Text("skipped as a repeat of the header.")
        if not self.keep_all and layout.kinds[0] in TYPED and span(cells) == 1 < layout.width and is_label(first):
            return Text("skipped as a remark between the rows.")
        return None

    def suspects(self) -> str:
        """A pattern for the first cell of each row that `why_skipped` might skip in a column of text."""
        starts = f"[{re.escape(COMMENT_STARTS)}]|[{re.escape(RULE_STARTS)}]{{3}}"
        return f"{starts}|{re.escape(self.names[0])}$" if self.names else starts

    def data(self, records: Iterable[Record]) -> Iterator[Record]:
        """The rows of data, each with `layout.fields` cells."""
        layout, notes = self.layout, self.notes
        too_long = array("q")
        long_note = Text("skipped for having more than the {cells:#cell} of a row.", cells=layout.width)
        short_note = Text(
            "fewer than the {cells} cells of a row, so the last ones were read as gaps.", cells=layout.width
        )
        squeezed_note = Text("more than the {cells:#cell} of a row, so all were read as gaps.", cells=layout.width)
        kept = 0
        for record in self.without_footer(records):
            line, cells, stray_quote = record
            if reason := self.why_skipped(cells):
                notes.line(line, reason)
                continue
            if len(cells) > layout.fields and span(cells) > layout.width:
                if not self.keep_all:
                    too_long.append(line)
                    notes.line(line, long_note)
                    continue
                notes.line(line, squeezed_note)
                cells = self._squeezed(record, kept)
            elif len(cells) < layout.width and not layout.stored:
                notes.line(line, short_note)
            if stray_quote:
                notes.line(line, Text("a quotation mark that is never closed was ignored."))
            if len(cells) != layout.fields or cells is not record.cells:
                record = record._replace(cells=(cells + [""] * layout.fields)[: layout.fields])
            kept += 1
            yield record
        # Leaving out this many would give a model of some other data.
        if len(too_long) > max(2, kept / 10):
            raise DataError(
                Text(
                    "Lines {lines} have more than the {cells:#cell} of a row. Put quotes around values that hold the "
                    "separator, or choose another separator.",
                    lines=joined(too_long),
                    cells=layout.width,
                )
            )
        if not kept:
            raise DataError(Text("The file has no rows of data. Check the header row and the separator."))

    def _squeezed(self, record: Record, place: int) -> list[str]:
        """A row that is too long, with the rest of its text in its last cell."""
        width, separator = self.layout.width, self.layout.separator
        self.bad_rows[place] = Text(
            "Line {line:d} has {cells} cells, but the table has {columns:#column}. Put quotes around values that hold "
            "the separator.",
            line=record.line,
            cells=span(record.cells),
            columns=width,
        )

        joint = " " if separator in (None, WHITESPACE) else str(separator)
        return [*record.cells[: width - 1], joint.join(record.cells[width - 1 :])]

    def without_footer(self, records: Iterable[Record]) -> Iterator[Record]:
        """The rows that are not empty. The latest are held back, since a footer is known only at the end."""
        held: list[Record] = []
        for record in self._filled(records):
            held.append(record)
            if len(held) == 2 * FOOTER_ROWS:
                yield from held[:FOOTER_ROWS]
                del held[:FOOTER_ROWS]
        end = len(held)
        while end > 1 and self.is_footer(held[end - 1].cells):
            end -= 1
        if self.keep_all:
            self.footer_rows = sum(not self.why_skipped(record.cells) for record in held[end:])
            end = len(held)
        yield from held[:end]
        for record in held[end:]:
            beginning = quoted(" ".join(held[end].cells))
            self.notes.line(
                record.line, Text("skipped as a total or footer, beginning {beginning}.", beginning=beginning)
            )

    def _filled(self, records: Iterable[Record]) -> Iterator[Record]:
        """No empty rows. Among new rows, a row of empty cells stays, so that the others keep their place."""
        first = 0  # of a run of empty lines
        has_cells = bytearray()  # for each of them
        for record in records:
            if record.line < self.layout.first_line:
                continue
            if not span(record.cells):
                first = first or record.line
                has_cells.append(len(record.cells) > 1 or self.layout.fields == 1)
                continue
            if first:
                for line, is_row in enumerate(has_cells, first):
                    if self.keep_all and is_row:
                        yield Record(line, [""] * self.layout.fields)
                    else:
                        self.notes.line(line, EMPTY_ROW)
                first, has_cells = 0, bytearray()
            yield record
        # Rows of bare separators are worth a word, blank lines at the end are not.
        if self.layout.fields > 1:
            for line in range(first, first + has_cells.rfind(True) + 1):
                self.notes.line(line, EMPTY_ROW)
