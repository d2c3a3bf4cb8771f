"""An opened file: a relation of the file's own values, whatever its format."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

from fraudmart_warehouse.errors import FraudmartError
from fraudmart_warehouse.loading.scratch import Scratch

HEADER_SEARCH_ROWS = 100
_SPOOL_ROWS = 20_000

Cells = Sequence[str | None]
Record = tuple[int, str | None, Cells]
"""A line's number, what is wrong with its shape, and its cells."""


@dataclass(frozen=True)
class Column:
    heading: str
    sql: str
    type: str = "VARCHAR"
    parts: tuple["Column", ...] = ()
    """The file's columns from which this one is joined."""


@dataclass(frozen=True)
class Source:
    path: Path
    relation: str
    """SQL with the columns, `_line` and `_flaw`, which says why a line is not a row of the table."""
    columns: Sequence[Column]
    place: str = "line"
    """The user's word for what `_line` counts."""
    prefers_point: bool = True
    """Whether the format settles that 1.234 is less than two."""
    is_scanned: bool = False
    """Whether the engine reads the file itself, and not a copy of its cells."""
    is_parquet: bool = False
    """Whether the columns are those of a Parquet file, which Spark can read in its turn."""
    notes: tuple[str, ...] = ()
    reread: Callable[[], "Source"] | None = None
    """Set by a quick reader, which knows no line numbers and fails on a ragged line: opens the file line by line."""

    def find(self, heading: str) -> Column | None:
        """The column with this heading, in any case, spacing and punctuation unless that leaves a doubt."""
        alike = [column for column in self.columns if column.heading and loosely(column.heading) == loosely(heading)]
        found = [column for column in alike if column.heading == heading] or alike
        if len(found) > 1:
            raise FraudmartError(f"{self.path} has {len(found)} columns headed {heading!r}. Rename all but one.")
        return found[0] if found else self._day_and_time(heading)

    def _day_and_time(self, heading: str) -> Column | None:
        """`Date+Time` joins two columns. A spreadsheet adds midnight to a date, and a day in 1899 to a time."""
        parts = [self.find(part) for part in heading.split("+")] if heading.count("+") == 1 else []
        if not parts or not (parts[0] and parts[1]):
            return None
        day = rf"regexp_replace({parts[0].sql}::varchar, '[ T]00:00(:00)?$', '')"
        time = rf"regexp_replace({parts[1].sql}::varchar, '^1899-12-3[01][ T]', '')"
        return Column(heading, f"({day} || coalesce(' ' || {time}, ''))", parts=(parts[0], parts[1]))

    def line_by_line(self) -> "Source":
        return self.reread() if self.reread else self

    def headings(self) -> str:
        return ", ".join(repr(column.heading) for column in self.columns if column.heading)


def loosely(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold()) or heading


def header_fit(cells: Cells, wanted: Collection[str]) -> tuple[int, int]:
    """The header is the row that names the most wanted columns, and failing that the fullest."""
    filled = [cell for cell in cells if cell and cell.strip()]
    return len(set(map(loosely, filled)) & set(map(loosely, wanted))), len(filled)


def text_columns(headings: Cells) -> list[Column]:
    """Named by position in SQL, since headings may repeat or be empty."""
    return [Column(" ".join((heading or "").split()), f"c{index}") for index, heading in enumerate(headings)]


def is_blank(cells: Cells) -> bool:
    return not "".join(filter(None, cells)).strip()


def spool(scratch: Scratch, columns: Sequence[Column], records: Iterable[Record]) -> str:
    """Copy records into a temporary table, a bounded number at a time."""
    import pyarrow as pa

    names = ["_line", "_flaw", *(column.sql for column in columns)]
    table = scratch.table("(_line bigint, " + ", ".join(f"{name} varchar" for name in names[1:]) + ")")
    for chunk in _chunks(iter(records)):
        lines, flaws, rows = zip(*chunk, strict=True)
        cells = islice(zip_longest(*rows), len(columns))
        arrays = [pa.array(lines), *(pa.array(values, pa.string()) for values in (flaws, *cells))]
        scratch.engine.append(table, pa.table(arrays, names[: len(arrays)]))
    return table


def _chunks(records: Iterator[Record]) -> Iterator[list[Record]]:
    while chunk := list(islice(records, _SPOOL_ROWS)):
        yield chunk
