"""JSON Lines, or one JSON list of objects. Numbers stay text, where DuckDB's reader would round them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from fraudmart_warehouse.errors import FraudmartError
from fraudmart_warehouse.loading.readers.source import Record, Source, spool, text_columns
from fraudmart_warehouse.loading.readers.text_file import TextFile
from fraudmart_warehouse.loading.scratch import Scratch

_decode = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str).decode


def is_json(file: TextFile) -> bool:
    return file.path.suffix.lower() in (".jsonl", ".ndjson") or _starts_with(file, r'\s*(\[\s*)?\{\s*"')


def read_json(scratch: Scratch, file: TextFile) -> Source:
    is_list = _starts_with(file, r"\s*\[")
    items = _list_items if is_list else _line_items
    # A key may first appear on the last line, so the file is read twice.
    keys = list({key: None for _, item in items(file) if isinstance(item, dict) for key in item})
    if not keys:
        raise FraudmartError(f"{file.path} has no line that is a whole JSON object. Write one on each line.")
    columns = text_columns(keys)
    table = spool(scratch, columns, (_record(line, item, keys) for line, item in items(file)))
    return Source(file.path, table, columns, place="item" if is_list else "line", notes=file.notes)


def _starts_with(file: TextFile, pattern: str) -> bool:
    with file.open() as content:
        return bool(re.match(pattern, content.read(1000)))


def _line_items(file: TextFile) -> Iterator[tuple[int, Any]]:
    with file.open() as lines:
        for number, line in enumerate(lines, 1):
            try:
                yield number, _decode(line)
            except json.JSONDecodeError:
                if line.strip():
                    yield number, line.strip()


def _list_items(file: TextFile) -> Iterator[tuple[int, Any]]:
    with file.open() as content:
        try:
            return enumerate(_decode(content.read()), 1)
        except json.JSONDecodeError as error:
            raise FraudmartError(f"{file.path} is not valid JSON: {error}. Export it again.") from None


def _record(line: int, item: Any, keys: list[str]) -> Record:
    if not isinstance(item, dict):
        return line, f"not a whole JSON object: {item!r}", ()
    values = map(item.get, keys)
    return line, None, [value if value is None or isinstance(value, str) else json.dumps(value) for value in values]
