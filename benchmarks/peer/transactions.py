"""The features of one day's transactions."""

from hashlib import md5

import numpy as np
import polars as pl

from benchmarks.peer.arrays import DAY, HOUR, Columns, as_floats, coalesce, ratio, scattered
from benchmarks.peer.ledger import Ledger
from benchmarks.peer.measures import LOG_UNIT, Measures
from benchmarks.peer.numbering import NOBODY
from benchmarks.peer.reports import Reports
from benchmarks.peer.today import day_so_far

PAYEE_PROFILE = [
    "count_operations", "count_purchase", "share_purchase", "count_balance_inquiry", "count_balance_inquiry_3d",
    "count_service", "count_small_cash", "count_small_deposit", "count_night", "count_tests", "share_tests",
    "days_since_inquiry", "days_since_service", "days_since_small_cash", "count_mcc_groups", "account_age_days",
    "days_since_first_seen", "days_since_active", "count_operations_before", "activity_growth", "test_growth",
    "count_in", "count_in_before", "count_new_payers", "count_new_payers_3d", "count_blocked_in_3d",
    "share_new_payers", "amount_from_new_payers_3d", "amount_outflow_3d", "share_passed_on",
    "share_passed_on_quickly", "days_since_first_fraud", "count_drops_paid_by", "is_known_drop",
]  # fmt: skip
NOT_SIMULATED = ["category_code", "share_of_balance", "balance_left", "balance_mismatch"]


def payees_of(rows: pl.DataFrame) -> np.ndarray:
    return np.setdiff1d(rows["payee"].unique().to_numpy(), [NOBODY])


def transaction_features(ledger: Ledger, measures: Measures, reports: Reports, day: int, profiles: Columns) -> Columns:
    """`profiles` are that morning's features of `payees_of` the day."""
    rows = ledger.days[day]
    today = day_so_far(rows)
    return (
        as_floats(_itself(rows, day))
        | as_floats(_payer(rows, measures, day, {name: values[: rows.height] for name, values in today.items()}))
        | as_floats(_payee(rows, profiles, {name: values[rows.height :] for name, values in today.items()}))
        | as_floats(_reports_and_merchant(rows, measures, reports, day))
    )


def _itself(rows: pl.DataFrame, day: int) -> Columns:
    channels = rows["channel"].drop_nulls().unique()
    codes = {name: int(md5(name.encode()).hexdigest()[4:8], 16) for name in channels}
    found = rows.select(
        *((pl.col("kind") == kind).alias(f"is_{kind}") for kind in ["purchase", "transfer", "cash_withdrawal"]),
        "is_declined",
        size=pl.col("cents") / 100,
        is_round_amount=pl.col("cents") % 1000 == 0,
        hour_of_day=pl.col("at") % DAY // HOUR,
        day_of_week=(day + 3) % 7 + 1,
        mcc_number="mcc",
        channel_code=pl.col("channel").replace_strict(codes, return_dtype=pl.Int32),
        incumbent_verdict=pl.col("is_blocked") * 2 + pl.col("is_warned"),
        is_new_counterparty="is_new",
        days_since_pair=pl.when(pl.col("pair_gap") > 0).then("pair_gap"),
    ).cast(pl.Float32)
    missing = dict.fromkeys(NOT_SIMULATED, np.full(rows.height, np.nan, np.float32))
    return {each.name: each.to_numpy() for each in found} | missing


def _payer(rows: pl.DataFrame, measures: Measures, day: int, today: Columns) -> Columns:
    who, amount = rows["customer"].to_numpy().astype(np.intp), rows["cents"].to_numpy() / 100

    def count(name: str, days: int = 30, skip: int = 0) -> np.ndarray:
        return measures.counts[name].total(day, days, skip)[who]

    spent = measures.cents["spent"]
    count_week, count_before, count_operations = count("spent", 7), count("spent", 30, 7), count("operations")
    usual_week = ratio(spent.total(day, 7)[who] / 100, count_week)
    usual = coalesce(ratio(spent.total(day, 30, 7)[who] / 100, count_before), usual_week)
    log_mean = ratio(measures.log_amount.total(day, 30)[who] * LOG_UNIT, count_week + count_before)
    log_squared = ratio(measures.log_squared.total(day, 30)[who] * LOG_UNIT**2, count_week + count_before)
    last_at = np.where(count_operations > 0, measures.last_moment.latest(day, 30)[who], np.nan)
    return {
        "amount_usual": usual,
        "times_usual": ratio(amount, usual),
        "times_largest": ratio(amount, spent.largest(day, 30, 7)[who] / 100),
        "amount_z_score": (np.log1p(np.abs(amount)) - log_mean) / np.sqrt(log_squared - log_mean**2 + 0.05),
        "week_times_usual": ratio(usual_week, usual),
        "largest_times_usual": ratio(np.fmax(spent.largest(day, 7)[who] / 100, today["amount_largest"]), usual),
        "count_last_hour": today["count_out_hour"],
        "count_today": today["count_out"],
        "count_checks_today": today["count_checks"],
        "count_stopped_today": today["count_stopped"],
        "amount_today": today["amount_out"],
        "amount_in_today": today["amount_in"],
        "hours_since_inflow": today["hours_since_in"],
        "hours_since_previous": coalesce(today["hours_since_out"], (rows["at"].to_numpy() - last_at) / HOUR),
        "count_1d": count("operations", 1),
        "count_7d": count("operations", 7),
        "count_30d": count_operations,
        "count_blocked_30d": count("blocked"),
        "share_transfers": ratio(count("transfer"), count_operations),
        "share_night": ratio(count("night"), count_operations),
        "share_new_pairs": ratio(count("new_pairs"), count_operations),
    }


def _payee(rows: pl.DataFrame, profiles: Columns, today: Columns) -> Columns:
    payees = rows["payee"].to_numpy()
    places = np.flatnonzero(payees != NOBODY)
    profile = np.searchsorted(payees_of(rows), payees[places])
    found = {name: profiles[name][profile] for name in PAYEE_PROFILE}
    found |= {f"{name}_today": today[name] for name in ["count_in", "count_checks", "count_stopped"]}
    found |= {f"{name}_today": today[name] for name in ["amount_in", "amount_out"]}
    found["hours_since_active"] = today["hours_since_out"]
    return {f"payee_{name}": scattered(rows.height, places, values) for name, values in as_floats(found).items()}


def _reports_and_merchant(rows: pl.DataFrame, measures: Measures, reports: Reports, day: int) -> Columns:
    parties = {"payer": "customer", "payee": "payee", "merchant": "merchant"}
    reported = {role: reports.so_far(day, party) for role, party in parties.items()}
    found = {f"{role}_count_frauds": coalesce(each["frauds"], 0) for role, each in reported.items()}
    found |= {f"{role}_hours_since_fraud": each["hours"] for role, each in reported.items()}

    merchants, frauds = rows["merchant"].to_numpy(), reported["merchant"]["frauds"]
    sales = measures.counts["sales"].total(day, 30)[merchants]
    places = np.flatnonzero(frauds > 0)
    for name, values in reports.outbreaks(day, merchants[places]).items():
        found[name] = scattered(rows.height, places, values)
    usual_cents = ratio(measures.cents["sales"].total(day, 30)[merchants], sales)
    return found | {
        "payee_count_cleared": coalesce(reported["payee"]["cleared"], 0),
        "merchant_count_7d": measures.counts["sales"].total(day, 7)[merchants],
        "merchant_count_30d": sales,
        "times_merchant_usual": ratio(rows["cents"].to_numpy(), usual_cents),
        "merchant_share_fraud": ratio(frauds, sales),
        "merchant_fraud_size": reported["merchant"]["amount"] / frauds,
        "merchant_fraud_times_usual": np.where(frauds > 0, reports.latest_fraud_ratio(day), np.nan),
    }
