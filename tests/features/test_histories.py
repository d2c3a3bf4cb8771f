"""Whatever was loaded, corrected and taken back on the way, only the data that stands at the end counts."""

import random
from datetime import timedelta
from itertools import pairwise

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import cli, load_frames, new_workspace, query, simulated, table, with_incoming_legs

from fraudmart_models.simulation.bank import BankSpec

SPEC = BankSpec(customers=120, days=50, seed=8)
RESULTS = [
    *(f"features.{name}" for name in ("transaction_inputs", "customer_inputs", "customer_mcc_profile")),
    *(f"risk.{name}" for name in ("fbp_fpr_daily", "fbp_fpr_monthly", "label_coverage", "rule_performance")),
]


class History:
    """A workspace, and in plain Python the loads that still stand in it."""

    def __init__(self, workspace):
        self.workspace, self.standing = workspace, {}

    def load(self, name, rows):
        before = self.last_batch()
        load_frames(self.workspace, {name: rows}, "--update", "--no-negate")
        if self.last_batch() != before:
            self.standing[self.last_batch()] = name, rows

    def unload(self, batch):
        cli(self.workspace, "unload", batch)
        del self.standing[batch]

    def last_batch(self):
        return query(self.workspace, "select max(batch) as batch from raw.loads")[0]["batch"]

    def final(self, name):
        rows = pl.concat(rows for table, rows in self.standing.values() if table == name)
        return rows.unique(None if name == "labels" else "transaction_id", keep="last", maintain_order=True)


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=pytest.mark.soak if seed else pytest.mark.slow) for seed in range(16)]
)
def test_any_history_ends_as_a_clean_load_of_its_final_data(tmp_path, seed):
    draw, bank = random.Random(seed), simulated(SPEC)
    transactions = with_incoming_legs(bank["transactions"]).sort("occurred_at")
    history = History(new_workspace(tmp_path / "history", label_maturity_days=7))
    cuts = [0, *sorted(draw.sample(range(len(transactions) // 2, len(transactions)), 3)), len(transactions)]
    late = {"labels": bank["labels"].clear(), "decisions": bank["decisions"].clear()}

    for start, end in pairwise(cuts):
        file = transactions[start:end]
        if draw.random() < 0.6:
            history.load("transactions", file.head(draw.randrange(1, len(file) + 1)))
        history.load("transactions", file)
        for name in late:
            due = pl.concat([late[name], bank[name].join(file, "transaction_id", "semi")]).sample(
                fraction=1, shuffle=True, seed=seed
            )
            count_late = draw.randrange(len(due) // 2 + 1) if end < len(transactions) else 0
            late[name] = due.head(count_late)
            history.load(name, due.slice(count_late))
        if draw.random() < 0.7:
            moves = pl.Series([timedelta(draw.choice([0, 0, -2, 1])) for _ in range(5)])
            wrong = transactions[:end].tail(1500).sample(5, seed=end)
            history.load("transactions", wrong.with_columns(pl.col("amount") * 2, pl.col("occurred_at") + moves))
        if start and draw.random() < 0.7:
            history.unload(draw.choice(list(history.standing)[4:]))
        cli(history.workspace, "build")

    clean = new_workspace(tmp_path / "clean", label_maturity_days=7)
    final = {name: history.final(name) for name in ("transactions", "decisions", "labels")}
    load_frames(clean, final, "--no-negate")
    cli(clean, "build")
    assert table(history.workspace, "select count(*) from features.transaction_features").item() == len(
        final["transactions"]
    )
    for relation in RESULTS:
        found, expected = (table(each, f"from {relation} order by all") for each in (history.workspace, clean))
        assert len(expected), relation
        assert_frame_equal(found, expected, check_exact=relation.startswith("features"))
