"""The looks of an .ods workbook's sheets, from one pass over its XML."""

import zipfile
from itertools import product

from .. import limits
from .looks import Look, Looks
from .xml_scan import Attributes, scan


class _Scanner:
    def __init__(self) -> None:
        self.sheets: dict[str, Looks] = {}
        self.looks = Looks()
        self.rows = range(0)  # like rows are written once, with a count; so are like cells
        self.column = 0
        self.earlier_cells = 0
        self.copies = 0  # of the current cell
        self.letters = 0  # in all cells so far, copies included

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "table:table":
            self.earlier_cells += self.looks.rows * self.looks.columns
            self.looks = self.sheets[attributes.get("table:name", "")] = Looks()
            self.rows = range(0)
        elif tag == "table:table-row":
            repeats = int(attributes.get("table:number-rows-repeated", 1))
            self.rows, self.column = range(self.rows.stop, self.rows.stop + repeats), 0
            if attributes.get("table:visibility") in ("collapse", "filter"):
                self.looks.hidden.append(self.rows)
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            columns = range(self.column, self.column + int(attributes.get("table:number-columns-repeated", 1)))
            self.column, self.copies = columns.stop, len(self.rows) * len(columns)
            if "table:formula" in attributes or any(name.endswith(("value", "value-type")) for name in attributes):
                self._filled(columns, attributes)

    def text(self, letters: str) -> None:
        self.letters += self.copies * len(letters.strip())
        limits.check_unpacked_size(self.letters)

    def _filled(self, columns: range, attributes: Attributes) -> None:
        self.looks.reach(self.rows[-1], columns[-1])
        if self.earlier_cells:  # calamine loads all the sheets at once
            limits.check_cells(self.looks.rows + self.earlier_cells // self.looks.columns, self.looks.columns)
        self.text(attributes.get("office:string-value", ""))
        kind = attributes.get("office:value-type")
        if kind == "percentage" or (kind is None and "table:formula" in attributes):
            for row, column in product(self.rows, columns):
                self.looks.mark(row, column, Look.PERCENT if kind else Look.FORMULA)
        down, across = (int(attributes.get(f"table:number-{way}-spanned", 1)) for way in ("rows", "columns"))
        if down > 1 == across:
            self.looks.merged.append((columns[0], self.rows[0], self.rows[0] + down - 1))


def workbook_looks(archive: zipfile.ZipFile) -> dict[str, Looks]:
    scanner = _Scanner()
    scan(archive, "content.xml", scanner.start, scanner.text)
    return scanner.sheets
