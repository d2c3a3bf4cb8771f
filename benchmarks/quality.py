"""Detection quality on outside data, with default settings and through the real CLI.

    python benchmarks/quality.py DATA

DATA holds `handbook/transactions.parquet` and `bank/*.parquet`. docs/results.md gives the protocols.
"""

import argparse
import json
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from sklearn.metrics import average_precision_score, roc_auc_score

HANDBOOK_WEEKS = [date(2018, 8, 8), date(2018, 9, 2), date(2018, 9, 23)]
BANK_MONTH = date(2025, 4, 1)


def fraudmart(workspace: Path, *arguments: object) -> str:
    command = [str(Path(sys.executable).with_name("fraudmart")), *map(str, arguments), "--workspace", str(workspace)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def query(workspace: Path, sql: str) -> pl.DataFrame:
    return pl.DataFrame(json.loads(fraudmart(workspace, "sql", sql, "--format", "json")), infer_schema_length=None)


def train_and_score(workspace: Path, first: date, last: date) -> None:
    trained = json.loads(fraudmart(workspace, "train", "--as-of", first, "--format", "json"))
    fraudmart(workspace, "models", "promote", *(each["model_version"] for each in trained))
    fraudmart(workspace, "score", "--from", first, "--to", last)


def handbook(data: Path, workspace: Path, weeks: list[date]) -> None:
    fraudmart(workspace, "init", "--label-maturity-days", 7)
    fraudmart(workspace, "load", "--preset", "handbook", data)
    precisions = []
    for start in weeks:
        train_and_score(workspace, start, end := start + timedelta(6))
        rows = query(
            workspace,
            f"""with frauds as (from raw.transactions join raw.labels using (transaction_id) where outcome = 'fraud')
            select score, transaction_id in (select transaction_id from frauds) as is_fraud
            from risk.transaction_risk as r where day between '{start}' and '{end}' and not exists (
                select 1 from frauds where frauds.customer_id = r.customer_id
                and frauds.occurred_at::date between date '{start}' - 14 and r.day - 8
            )""",
        )
        y, score = rows["is_fraud"].to_numpy(), rows["score"].to_numpy()
        precisions.append(average_precision_score(y, score))
        print(
            f"handbook {start}: {len(y):,} rows, {y.sum()} frauds, AP {precisions[-1]:.3f}, "
            f"AUC {roc_auc_score(y, score):.3f}, mean score / fraud rate {score.mean() / y.mean():.2f}"
        )
    print(f"handbook mean AP {sum(precisions) / len(precisions):.4f}")


def bank(data: Path, workspace: Path, month: date) -> None:
    fraudmart(workspace, "init", "--label-maturity-days", 14)
    for table in ("transactions", "decisions", "labels", "customers"):
        fraudmart(workspace, "load", table, data / f"{table}.parquet")
    train_and_score(workspace, month, last := (month + timedelta(31)).replace(day=1) - timedelta(1))
    print(fraudmart(workspace, "backtest", "--from", month, "--to", last, "--retrain-days", 31))
    scored = """risk.transaction_risk left join (
        select transaction_id, max_by(outcome, reported_at) as outcome from raw.labels group by 1
    ) using (transaction_id)"""
    hits = query(
        workspace,
        f"""select payee_drop_score, outcome = 'fraud' as is_fraud from {scored}
        where payee_id is not null and outcome in ('fraud', 'genuine')""",
    )
    precision = average_precision_score(hits["is_fraud"], hits["payee_drop_score"])
    print(
        f"bank {month:%Y-%m}: {len(hits):,} hits, {hits['is_fraud'].sum()} frauds, payee_drop_score AP {precision:.4f}"
    )
    for column in ("score", "payee_drop_score"):
        ratio = query(
            workspace,
            f"""select sum({column}) / count_if(outcome = 'fraud') from {scored}
            where {column} is not null and outcome is distinct from 'unreachable'""",
        )
        print(f"bank mean {column} / fraud rate {ratio.item():.2f}")
    policies = query(workspace, f"from risk.fbp_fpr_monthly where period = '{month}' order by policy")
    for row in policies.iter_rows(named=True):
        print(
            f"bank {row['policy']}: FBP {row['fbp']:.2f} ({row['fbp'] / row['incumbent_fbp']:.3f} of the incumbent's), "
            f"{row['blocked_genuine']:,} genuine blocks "
            f"({row['blocked_genuine'] / row['incumbent_blocked_genuine']:.3f})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--weeks", type=date.fromisoformat, nargs="*", default=HANDBOOK_WEEKS, help="their first days")
    parser.add_argument("--month", type=date.fromisoformat, default=BANK_MONTH, help="its first day")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        if options.weeks:
            handbook(options.data / "handbook", Path(folder, "handbook"), options.weeks)
        bank(options.data / "bank", Path(folder, "bank"), options.month)


if __name__ == "__main__":
    main()
