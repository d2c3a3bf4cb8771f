"""Bytes into text."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import IO, Self, cast

from fraudmart_warehouse.errors import FraudmartError

# In order of preference. Code pages cannot be told apart from a few names, so any but the Western one must be named.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_SAMPLE_BYTES = 8_000_000
_REMEDY = "If it is text, name its encoding, as in --encoding cp1251."


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, path: Path, encoding: str | None) -> Self:
        from charset_normalizer import from_bytes

        if is_gzip(path):
            with _bytes(path) as file:
                file.seek(0, io.SEEK_END)  # Reading to the end checks the checksum, which DuckDB does not.
        if encoding:
            try:
                "".encode(encoding)
            except LookupError:
                raise FraudmartError(f"--encoding {encoding} is unknown. Use a name such as cp1251.") from None
            return cls(path, codecs.lookup(encoding).name)
        fitting = from_bytes(_sample(path), cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
        best = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
        if best is None:
            raise FraudmartError(f"{path} is not CSV, JSON Lines, Parquet or Excel. {_REMEDY}")
        note = f"{path.name} was read as Windows-1252. If its letters came out wrong, unload it and pass --encoding."
        return cls(path, codecs.lookup(best.encoding).name, (note,) if best.encoding == "cp1252" else ())

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        try:
            with _bytes(self.path) as file:
                yield io.TextIOWrapper(file, "utf-8-sig" if self.encoding == "utf-8" else self.encoding, newline="")
        except UnicodeError as error:
            raise FraudmartError(f"{self.path} is not {self.encoding} throughout ({error}). {_REMEDY}") from None


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


@contextmanager
def _bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        with gzip.open(path) if is_gzip(path) else path.open("rb") as file:
            yield cast(IO[bytes], file)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise FraudmartError(f"{path} is damaged or cut short ({error}). Fetch it again.") from None


def _sample(path: Path) -> bytes:
    with _bytes(path) as file:
        sample = file.read(_SAMPLE_BYTES)
    if len(sample) < _SAMPLE_BYTES:
        return sample
    # Cut at a line's end and on an even byte, so as to split no character.
    end = max(sample.rfind(b"\n"), sample.rfind(b"\r"))
    return sample[: end + end % 2]
