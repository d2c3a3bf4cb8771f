"""Simulated banks and prepared workspaces, kept in a folder so that a row can be run again quickly."""

import json
import shutil
import sys
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import yaml

from benchmarks.measure import CHECKOUT, CommandError, Cost, fraudmart, script
from fraudmart_warehouse.workspace import package

TABLES = ("transactions", "decisions", "labels", "customers")
START = date(2025, 1, 1)
# Simulated beyond the history, for the daily job: one to warm up on and the others to time.
SPARE_DAYS = 4
LABEL_MATURITY_DAYS = 14
MIN_CUSTOMERS = 1_000
LARGE_BANK = 1_000_000
# In the large banks, every day that a late row reaches has scores.
SCORED_DAYS = 22
PRODUCT = [
    "cli/fraudmart_cli",
    "models_py/fraudmart_models",
    "warehouse/fraudmart_warehouse",
    *(f"dbt_project/{part}" for part in package.PARTS),
]


@dataclass(frozen=True)
class Bank:
    """A customer makes about one transaction a day. The models score the last `scored_days` of the history."""

    customers: int
    days: int = 60
    hub_share: float = 0
    scored_days: int = 2
    alteration: str = ""
    """One of those in altered_banks.py."""

    def __str__(self) -> str:
        parts = [f"{self.customers:,} customers", f"{self.days} days", self.hub_share and "skewed", self.alteration]
        return ", ".join(str(each) for each in parts if each)

    @property
    def name(self) -> str:
        return f"{self.customers}x{self.days}-hub{self.hub_share:g}{self.alteration}"

    @property
    def as_of(self) -> date:
        return START + timedelta(self.days - self.scored_days)

    @property
    def last_day(self) -> date:
        return START + timedelta(self.days - 1)


@dataclass(frozen=True)
class Lab:
    folder: Path
    scale: float
    repeats: int
    memory_limit: str
    data: Path | None
    scripts: Path | None
    other_release: Path | None

    def bank(self, customers: int, **shape: Any) -> Bank:
        return Bank(max(round(customers * self.scale), MIN_CUSTOMERS), **shape)

    def large_bank(self, share: float = 1) -> Bank:
        return self.bank(round(LARGE_BANK * share), scored_days=SCORED_DAYS)

    def files(self, bank: Bank) -> Path:
        """The bank's day-partitioned Parquet."""
        folder = self.folder / "banks" / bank.name
        if not folder.exists():
            say(f"Simulating {bank}")
            draft = self.scratch(bank.name)
            if bank.alteration:
                script("altered_banks", bank.alteration, self.files(replace(bank, alteration="")), draft, bank.days)
            else:
                size = ["--customers", bank.customers, "--days", bank.days + SPARE_DAYS, "--hub-share", bank.hub_share]
                fraudmart(draft, "simulate", ".", "--daily", "--no-rings", "--start", START, *size)
            folder.parent.mkdir(exist_ok=True)
            draft.rename(folder)
        return folder

    def scratch(self, name: str) -> Path:
        return _emptied(self.folder / "scratch" / name)

    def copy(self, workspace: Path) -> Path:
        return shutil.copytree(workspace, self.scratch("copy"), dirs_exist_ok=True)

    def init(self, workspace: Path, label_maturity_days: int = LABEL_MATURITY_DAYS) -> Path:
        fraudmart(workspace, "init", "--label-maturity-days", label_maturity_days)
        project = workspace / "dbt_project.yml"
        settings = package.read_yaml(project)
        settings["vars"]["fraudmart"]["memory_limit"] = self.memory_limit
        project.write_text(yaml.safe_dump(settings, sort_keys=False))
        return workspace

    def history(self, bank: Bank) -> dict[str, list[Path]]:
        return {table: sorted((self.files(bank) / table).glob("*.parquet"))[: bank.days] for table in TABLES}

    def load(self, workspace: Path, bank: Bank) -> list[Cost]:
        return [fraudmart(workspace, "load", table, *paths) for table, paths in self.history(bank).items()]

    def make(self, bank: Bank) -> dict[str, list[Cost]]:
        """Load, build, train and score the bank afresh, and keep its workspace."""
        self.files(bank)
        say(f"Loading, building, training and scoring {bank}")
        workspace = self.init(_emptied(self._workspace(bank)))
        costs = {
            "load": self.load(workspace, bank),
            "build": [fraudmart(workspace, "build")],
            "train": [fraudmart(workspace, "train", "--as-of", bank.as_of)],
            "score": [fraudmart(workspace, "score")],
        }
        self._finish(workspace)
        return costs

    def prepared(self, bank: Bank) -> Path:
        """A workspace in which the bank is scored and published by the product as it now is."""
        if bank.alteration == "late":  # Only its new days differ.
            bank = replace(bank, alteration="")
        workspace = self._workspace(bank)
        stamp = workspace / "stamp"
        if not stamp.exists():
            self.make(bank)
        elif stamp.read_text() != self._stamp():
            say(f"Refreshing {bank}")
            try:
                self._refresh(workspace, bank)
            except CommandError:
                self.make(bank)
        return workspace

    def kit(self, bank: Bank) -> Path:
        """The settings and boosters for the peers."""
        folder = self.prepared(bank) / "kit"
        if not (folder / "kit.json").exists():
            script("export_kit", folder.parent, folder)
        return folder

    def _workspace(self, bank: Bank) -> Path:
        return self.folder / "workspaces" / f"{bank.name}-scored{bank.scored_days}-{self.memory_limit}"

    def _refresh(self, workspace: Path, bank: Bank) -> None:
        fraudmart(workspace, "build")
        try:
            fraudmart(workspace, "score")
        except CommandError:  # The features were redefined.
            fraudmart(workspace, "train", "--as-of", bank.as_of)
        self._finish(workspace)

    def _finish(self, workspace: Path) -> None:
        fraudmart(workspace, "run")
        shutil.rmtree(workspace / "kit", ignore_errors=True)
        (workspace / "stamp").write_text(self._stamp())

    def _stamp(self) -> str:
        paths = (path for path in package.files_under(CHECKOUT, PRODUCT) if path.suffix != ".pyc")
        return package.digest(CHECKOUT, [str(path.relative_to(CHECKOUT)) for path in paths])


def query(workspace: Path, sql: str) -> list[dict[str, Any]]:
    return json.loads(fraudmart(workspace, "sql", sql, "--format", "json").output)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder
