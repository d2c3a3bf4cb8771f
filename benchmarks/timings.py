"""The other commands and every view, timed once each so that anything worse than linear shows."""

from collections.abc import Iterator
from functools import cache

from benchmarks.lab import Bank, Lab, query, say
from benchmarks.measure import PROGRAMS, CommandError, Cost, fraudmart, run, script
from benchmarks.results import Result

SMALL_BANK, LARGE_BANK = 5_000, 50_000
SCORED_DAYS = 20


def small(lab: Lab) -> Iterator[Result]:
    """Each view, `dbt build`, a messy CSV and the commands outside the daily job, on 300,000 rows."""
    bank = lab.bank(SMALL_BANK, scored_days=SCORED_DAYS)
    for work, cost in _costs(lab, bank).items():
        yield Result(f"{work}: {bank}", cost)


def large(lab: Lab) -> Iterator[Result]:
    """The same on 3 million, beside `small`."""
    return _beside(lab, lab.bank(LARGE_BANK, scored_days=SCORED_DAYS), lab.bank(SMALL_BANK, scored_days=SCORED_DAYS))


def skewed(lab: Lab) -> Iterator[Result]:
    """The same with a merchant and a payee that each have a tenth of all rows, beside `large`."""
    banks = (lab.bank(LARGE_BANK, scored_days=SCORED_DAYS, hub_share=share) for share in (0.1, 0))
    return _beside(lab, *banks)


def _beside(lab: Lab, bank: Bank, other: Bank) -> Iterator[Result]:
    theirs = _costs(lab, other)
    for work, cost in _costs(lab, bank).items():
        yield Result(f"{work}: {bank}", cost, str(other), theirs.get(work))


@cache
def _costs(lab: Lab, bank: Bank) -> dict[str, Cost]:
    workspace = lab.copy(lab.prepared(bank))
    say(f"Timing commands and views on {bank}")
    (riskiest,) = query(
        workspace, "select transaction_id, customer_id from risk.transaction_risk order by score desc limit 1"
    )
    views = query(workspace, "select view_name from duckdb_views() where schema_name = 'risk' order by 1")
    commands = {
        # The hash makes the engine compute every column, without the cost of printing them.
        **{
            f"view `{name}`": ["sql", f"select sum(hash(each_row)) from risk.{name} as each_row"]
            for name in (row["view_name"] for row in views)
        },
        "`explain`": ["explain", riskiest["transaction_id"]],
        "`case`": ["case", riskiest["transaction_id"]],
        "`queue`": ["queue"],
        "`rules list`": ["rules", "list"],
        "`rules test`": ["rules", "test", "amount > 1000"],
        "`dashboards`": ["dashboards", "--database", "postgresql://reader@localhost/bank"],
        "`publish --full-refresh`": ["publish", "--full-refresh"],
        "`report`": ["report"],
        "`backtest`": ["backtest"],
        "`compare`": ["compare", "--model", "xgboost,lr,rf"],
        "`build --full-refresh`": ["build", "--full-refresh"],
        "`forget`": ["forget", riskiest["customer_id"], "--yes"],
    }
    costs = {}
    for work, command in commands.items():
        try:
            costs[work] = fraudmart(workspace, *command)
        except CommandError as error:
            say(f"Left out {work}. {error}")
    costs["`dbt build`, nothing new"] = run(PROGRAMS / "dbt", "build", folder=workspace)

    workspace = lab.init(lab.scratch("messy"))
    script("messy_csv", lab.files(bank) / "transactions", workspace / "messy.csv")
    costs["`load`, messy CSV"] = fraudmart(workspace, "load", "transactions", "messy.csv", "--skip-bad-rows")
    return costs
