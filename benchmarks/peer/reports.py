"""Features that come from fraud reports."""

import numpy as np
import polars as pl

from benchmarks.peer.arrays import DAY, HOUR, Columns, ratio, scattered
from benchmarks.peer.ledger import Ledger
from benchmarks.peer.measures import Measures
from benchmarks.peer.numbering import NOBODY

OUTBREAK_DAYS = 45


class Reports:
    def __init__(self, ledger: Ledger, measures: Measures) -> None:
        self._ledger, self._measures = ledger, measures
        self._ratios: dict[int, pl.DataFrame] = {}
        frauds = ledger.labels.filter("is_fraud")
        self._hit_merchants = np.setdiff1d(frauds["merchant"].to_numpy(), [NOBODY])
        self._drops = np.setdiff1d(frauds["payee"].to_numpy(), [NOBODY])
        self._sales: dict[int, np.ndarray] = {}
        self._drop_transfers: dict[int, pl.DataFrame] = {}

    def of_customers(self, as_of: int, who: np.ndarray) -> Columns:
        standing = self._standing(as_of).filter(pl.col("payee") != NOBODY)
        age, is_fraud = as_of - pl.col("known_day"), pl.col("is_fraud")
        recent = standing.filter(age <= 60, ~pl.col("is_genuine") | pl.col("is_challenged"))
        found = recent.group_by("payee").agg(
            count_fraud_reports=is_fraud.sum(),
            count_genuine_reports=pl.col("is_genuine").sum(),
            count_unreachable_reports=(pl.col("outcome") == "unreachable").sum(),
            count_fraud_reports_3d=(is_fraud & (age <= 3)).sum(),
            days_since_first_fraud=pl.when(is_fraud).then(age).max(),
            days_since_last_fraud=pl.when(is_fraud).then(age).min(),
            days_since_last_genuine=pl.when("is_genuine").then(age).min(),
        )
        size, payees = self._ledger.size, found["payee"].to_numpy()
        result = {each.name: scattered(size, payees, each.to_numpy())[who] for each in found.drop("payee")}
        result |= {name: np.nan_to_num(values) for name, values in result.items() if name.startswith("count")}

        is_drop = np.zeros(size, bool)
        is_drop[standing.filter(is_fraud)["payee"].to_numpy()] = True
        none = pl.DataFrame(schema={"customer": pl.UInt32, "payee": pl.UInt32})
        links = pl.concat([none, *(self._links(day) for day in self._days(as_of, 30))]).unique()
        payer, payee = links["customer"].to_numpy(), links["payee"].to_numpy()
        return result | {
            "count_drops_paid_by": np.bincount(payee[is_drop[payer]], minlength=size)[who],
            "count_drops_paid": np.bincount(payer[is_drop[payee]], minlength=size)[who],
            "count_drops_joint": np.zeros(len(who)),
            "is_known_drop": is_drop[who],
        }

    def so_far(self, day: int, party: str) -> Columns:
        """For each of the day's rows, the reports on its party that stand at that moment and are under 30 days old."""
        rows = self._ledger.days[day]
        is_telling = pl.col("is_fraud") | (pl.col("is_challenged") & (party == "payee"))
        reports = self._ledger.labels.filter(
            is_telling, pl.col(party) != NOBODY, pl.col("known_day").is_between(day - 30, day)
        )
        fraud, genuine = pl.col("is_fraud").cast(pl.Int32), pl.col("is_genuine").cast(pl.Int32)
        steps = (
            reports.select(
                party, at=at, frauds=fraud * step, cleared=genuine * step, cents=pl.col("cents") * fraud * step
            )
            for step, at in ((1, pl.col("known")), (-1, pl.min_horizontal("replaced", pl.col("known") + 30 * DAY)))
        )
        timeline = (
            pl.concat(steps)
            .sort("at")
            .with_columns(
                pl.col("frauds", "cleared", "cents").cum_sum().over(party),
                last=pl.when(pl.col("frauds") > 0).then("at").forward_fill().over(party),
            )
        )
        found = (
            rows.select(party, "at")
            .with_row_index()
            .filter(pl.col(party).is_in(reports[party].unique().implode()))
            .join_asof(timeline, on="at", by=party, allow_exact_matches=False, check_sortedness=False)
            .select(
                "index",
                "cleared",
                frauds=pl.when(has_fraud := pl.col("frauds") > 0).then("frauds"),
                amount=pl.when(has_fraud).then(pl.col("cents") / 100),
                hours=pl.when(has_fraud).then((pl.col("at") - pl.col("last")) / HOUR),
            )
        )
        places = found["index"].to_numpy()
        return {each.name: scattered(rows.height, places, each.to_numpy()) for each in found.drop("index")}

    def latest_fraud_ratio(self, day: int) -> np.ndarray:
        """For each of the day's rows, its merchant's latest fraud of two weeks against that customer's usual."""
        ratios = pl.concat([self._ratios_of(known_day) for known_day in range(day - 14, day + 1)])
        rows = self._ledger.days[day].select("merchant", "at").with_row_index()
        found = rows.filter(pl.col("merchant").is_in(ratios["merchant"].unique().implode())).join_asof(
            ratios, on="at", by="merchant", allow_exact_matches=False, check_sortedness=False
        )
        return scattered(rows.height, found["index"].to_numpy(), found["tenths"].replace(0, None).to_numpy() / 10)

    def _ratios_of(self, known_day: int) -> pl.DataFrame:
        if known_day not in self._ratios:
            frauds = self._ledger.labels.filter("is_fraud", pl.col("merchant") != NOBODY, known_day=known_day)
            who, tallies = frauds["customer"].to_numpy(), (self._measures.cents, self._measures.counts)
            usual = ratio(*(each["spent"].total(known_day, 44, 14)[who] for each in tallies))
            tenths = np.nan_to_num(np.floor(10 * ratio(frauds["cents"].to_numpy(), usual) + 1e-6)).clip(0, 999)
            self._ratios[known_day] = frauds.select("merchant", at="known", tenths=pl.Series(tenths)).sort(
                "at", "tenths"
            )
        return self._ratios[known_day]

    def outbreaks(self, day: int, merchants: np.ndarray) -> Columns:
        """The run of fraud since each merchant's last clean day. All these merchants must have had a fraud."""
        hit, first = self._hit_merchants, day - OUTBREAK_DAYS
        sales, frauds, cents, cleared = np.zeros((4, OUTBREAK_DAYS, len(hit)))
        for past in self._days(day, OUTBREAK_DAYS):
            if past not in self._sales:
                sold = self._ledger.days[past]["merchant"].to_numpy()
                self._sales[past] = np.bincount(sold, minlength=self._ledger.size)[hit]
            sales[past - first] = self._sales[past]
        reports = self._standing(day).filter(pl.col("day") >= first, pl.col("merchant").is_in(hit))
        cells = reports["day"].to_numpy() - first, np.searchsorted(hit, reports["merchant"].to_numpy())
        np.add.at(frauds, cells, reports["is_fraud"].to_numpy())
        np.add.at(cents, cells, (reports["cents"] * reports["is_fraud"]).to_numpy())
        np.add.at(cleared, cells, reports["is_genuine"].to_numpy())

        age = np.arange(OUTBREAK_DAYS, 0, -1)[:, None]
        is_clean = (cleared > 0) | ((age > self._ledger.kit.label_maturity_days) & (sales > frauds))
        since_clean = np.fmin.reduce(np.where(is_clean, age, np.nan))
        in_run = (frauds > 0) & ~(age >= since_clean)
        count = (frauds * in_run).sum(axis=0)
        found = {
            "merchant_days_since_clean": since_clean,
            "merchant_days_of_outbreak": np.fmax.reduce(np.where(in_run, age, np.nan)),
            "merchant_count_in_outbreak": count,
            "merchant_outbreak_size": ratio((cents * in_run).sum(axis=0) / 100, count),
        }
        places = np.searchsorted(hit, merchants)
        return {name: values[places] for name, values in found.items()}

    def _standing(self, as_of: int) -> pl.DataFrame:
        return self._ledger.labels.filter(pl.col("known_day") < as_of, pl.col("replaced_day") >= as_of)

    def _days(self, as_of: int, days: int) -> set[int]:
        return self._ledger.days.keys() & range(as_of - days, as_of)

    def _links(self, day: int) -> pl.DataFrame:
        if day not in self._drop_transfers:
            transfers = self._ledger.days[day].select("customer", "payee").filter(pl.col("payee") != NOBODY)
            self._drop_transfers[day] = transfers.filter(pl.any_horizontal(pl.all().is_in(self._drops)))
        return self._drop_transfers[day]
