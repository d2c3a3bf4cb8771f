"""What the peer is given beforehand: the settings and the trained boosters."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from benchmarks.peer.arrays import Columns

# Few enough that turning columns into rows stays within the cache.
BATCH_ROWS = 8_000


@dataclass(frozen=True)
class Kit:
    folder: Path
    label_maturity_days: int
    small_cash_amount: float
    mcc_ranges: list[tuple[int, int, str]]
    cards: dict[str, dict]

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(folder, **json.loads((folder / "kit.json").read_bytes()))

    def score(self, target: str, features: Columns) -> np.ndarray:
        from xgboost import Booster

        card, booster = self.cards[target], Booster(model_file=self.folder / f"{target}.ubj")
        columns = [features[name] for name in card["features"]]
        raw = np.empty(len(columns[0]))
        for start in range(0, len(raw), BATCH_ROWS):
            rows = slice(start, start + BATCH_ROWS)
            raw[rows] = booster.inplace_predict(np.array([each[rows] for each in columns], np.float32).T.copy())
        raw = raw.clip(1e-7, 1 - 1e-7)
        return 1 / (1 + np.exp(-card["slope"] * np.log(raw / (1 - raw)) - card["intercept"]))
