"""A workspace: one folder with the settings, the warehouse, the inbox and what is published."""

import json
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

import yaml

from fraudmart_warehouse import package
from fraudmart_warehouse.engines import Engine
from fraudmart_warehouse.engines.duck import DuckEngine
from fraudmart_warehouse.errors import BusyError, FraudmartError
from fraudmart_warehouse.lock import locked
from fraudmart_warehouse.settings import read_settings, settings_with
from fraudmart_warehouse.tables import FORMAT_VERSION, input_tables
from fraudmart_warehouse.warehouse import Warehouse

TEMPLATE = Path(__file__).parent / "template"


@lru_cache(maxsize=1)
def _read_json(path: Path, _changed_at: int) -> dict[str, Any]:
    return json.loads(path.read_bytes())


def _require_spark() -> None:
    if not (find_spec("pyspark") and find_spec("dbt.adapters.spark")):
        raise FraudmartError("The engine is spark, which is not installed. Install fraudmart with its `spark` extra.")


class Workspace:
    """A folder made by `create`, or a team's own dbt project that imports the fraudmart package."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.project_file = self.root / "dbt_project.yml"
        self.inbox = self.root / "inbox"
        if not self.project_file.is_file():
            raise FraudmartError(f"{self.root} is not a workspace. Run `fraudmart init` there, or pass --workspace.")
        self.settings = read_settings(self.project_file)
        self.project = package.read_yaml(self.project_file)
        self.is_host = self.project.get("name") != "fraudmart_workspace"
        self.published = self.root / "published"
        self.database_file = self.root / "warehouse.duckdb"
        self.manifest_file = self.root / "target" / "manifest.json"
        # Options outrank the variables that may be set for another dbt project.
        self._dbt_options = ["--profiles-dir=.", "--profile=fraudmart", f"--target={self.settings.engine}"]
        if self.is_host:
            self._follow_host()

    def _follow_host(self) -> None:
        """Each of a team's targets has its own schemas and results, which no other may overwrite."""
        from fraudmart_warehouse.profiles import find_target

        target = find_target(self.root, self.project.get("profile", ""), self.settings.engine == "duckdb")
        self.database_file = target.database
        self.manifest_file = self.root / "target" / "fraudmart" / target.name / "manifest.json"
        self._dbt_options = []
        if not target.is_default:
            self.published /= target.name

    @classmethod
    def create(cls, root: Path, **settings: Any) -> Self:
        if settings_with(settings, "the options").engine == "spark":
            _require_spark()
        parts = ["macros", "profiles.yml"]
        if (root / "dbt_project.yml").exists():
            raise FraudmartError(f"{root} already holds a workspace or a dbt project. Choose another folder.")
        for source in package.files_under(TEMPLATE, parts):
            target = root / source.relative_to(TEMPLATE)
            if target.exists() and target.read_bytes() != source.read_bytes():
                raise FraudmartError(f"{target} is in the way. Move it, or choose another folder.")
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        for folder in ("models", "seeds", "published", *(f"inbox/{name}" for name in input_tables())):
            (root / folder).mkdir(parents=True, exist_ok=True)
        variables = yaml.safe_dump({"vars": {"fraudmart": settings}}, sort_keys=False, allow_unicode=True)
        (root / "dbt_project.yml").write_text((TEMPLATE / "dbt_project.yml").read_text() + variables, "utf-8")
        workspace = cls(root)
        workspace.install_package()
        with workspace.open():
            return workspace

    def install_package(self) -> None:
        package.install(self.root / self.project.get("packages-install-path", "dbt_packages") / "fraudmart")
        if not self.is_host:
            self._aim_profile()

    def _aim_profile(self) -> None:
        """A dbt profile cannot read a setting, so its target is kept in step with `engine`."""
        file = self.root / "profiles.yml"
        profile = file.read_text("utf-8") if file.exists() else ""
        aimed = re.sub(r"(?m)^(  target: )(duckdb|spark)\b", rf"\g<1>{self.settings.engine}", profile)
        if aimed != profile:
            file.write_text(aimed, "utf-8")

    def dbt(self, arguments: list[str], on_built: Callable[[str], None] | None = None) -> None:
        from fraudmart_warehouse.dbt import invoke

        artifacts = ["--write-json", f"--target-path={self.manifest_file.parent.relative_to(self.root)}"]
        invoke(self.root, [*arguments, *self._dbt_options, *artifacts], on_built)

    def manifest(self) -> dict[str, Any]:
        if not self.manifest_file.exists():
            self.install_package()
            self.dbt(["parse"])
        return _read_json(self.manifest_file, self.manifest_file.stat().st_mtime_ns)

    def nodes(self) -> dict[str, dict[str, Any]]:
        """The models in dbt's manifest by name, ours winning over a team's of the same name."""
        models = (node for node in self.manifest()["nodes"].values() if node["resource_type"] == "model")
        return {node["name"]: node for node in sorted(models, key=lambda node: node["package_name"] == "fraudmart")}

    def connect(self, read_only: bool) -> Engine:
        if self.settings.engine == "spark":
            _require_spark()
            from fraudmart_warehouse.engines.spark import SparkEngine

            return SparkEngine(self.root, self.settings.memory_limit)
        if read_only and not self.database_file.exists():
            raise FraudmartError(f"{self.database_file} is missing. Restore it, or load data to start afresh.")
        return DuckEngine(self.database_file, self.settings.timezone, self.settings.memory_limit, read_only)

    @contextmanager
    def open(self, wait_seconds: float = 0) -> Iterator[Warehouse]:
        """The warehouse, for writing. One process holds it at a time."""
        deadline = time.monotonic() + wait_seconds
        with locked(self.root, wait_seconds), closing(self._once_free(deadline)) as warehouse:
            if self.settings.engine == "spark":
                from fraudmart_warehouse.loading.spark_batches import recover

                recover(warehouse)
            if warehouse.format_version < FORMAT_VERSION:
                from fraudmart_warehouse.migrations import migrate

                migrate(warehouse)
            yield warehouse

    @contextmanager
    def read(self) -> Iterator[Warehouse]:
        try:
            warehouse = Warehouse(self, read_only=True)
        except BusyError:
            with locked(self.root, 0):  # If one of our own commands is the cause, this names it.
                raise
        with closing(warehouse):
            if warehouse.format_version < FORMAT_VERSION:
                warehouse.close()
                with self.open():
                    pass
            yield warehouse

    def _once_free(self, deadline: float) -> Warehouse:
        """Other programs hold the database without our lock."""
        while time.monotonic() < deadline:
            with suppress(BusyError):
                return Warehouse(self, read_only=False)
            time.sleep(0.5)
        return Warehouse(self, read_only=False)
