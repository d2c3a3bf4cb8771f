"""Brings features and reports up to date, and does not call dbt at all when nothing has changed.

Three marks say what the last builds saw: the `project`, the `data` and, for the reports, the `scores`.
"""

import hashlib

from fraudmart_warehouse.dbt import selection
from fraudmart_warehouse.dbt.manifest import schema_names
from fraudmart_warehouse.progress import Progress
from fraudmart_warehouse.quality.input_warnings import input_warnings
from fraudmart_warehouse.workspace import package
from fraudmart_warehouse.workspace.tables import input_tables
from fraudmart_warehouse.workspace.warehouse import Warehouse


def build(warehouse: Warehouse, progress: Progress, full_refresh: bool = False) -> bool:
    """Features, reports, and in a workspace made by `init` the team's other models. Returns whether dbt ran."""
    has_run = build_features(warehouse, progress, with_reports=True, full_refresh=full_refresh)
    has_run = build_reports(warehouse, progress) or has_run
    if has_run and not warehouse.workspace.is_host:
        build_team_models(warehouse, progress, full_refresh)
    return has_run


def build_features(
    warehouse: Warehouse, progress: Progress, with_reports: bool = False, full_refresh: bool = False
) -> bool:
    workspace = warehouse.workspace
    workspace.install_package()
    project, data = _project_state(warehouse), _data_state(warehouse)
    # A team's tables, and the files of a host project, can change without our seeing it.
    is_closed = not (workspace.is_host or warehouse.settings.inputs)
    is_same_project = is_closed and not full_refresh and warehouse.mark("project") == project and warehouse.is_built()
    if is_same_project and warehouse.mark("data") == data and workspace.manifest_file.exists():
        return False

    from fraudmart_warehouse.dbt import gateway

    progress("Building features")
    warehouse.close()
    gateway.parse(workspace, write_manifest=not (is_same_project and workspace.manifest_file.exists()))
    if is_same_project:
        _run(warehouse, progress, selection.features(workspace, with_reports))
    else:
        warehouse.set_mark("project", "")  # Until dbt succeeds, the views match neither project.
        _run(warehouse, progress, selection.everything(), full_refresh)
    warehouse.use_schemas(schema_names(workspace))
    _drop_retired_relations(warehouse)
    warehouse.set_mark("project", project)
    warehouse.set_mark("data", data)
    warehouse.set_mark("scores", _score_state(warehouse) if with_reports or not is_same_project else "")
    for problem in input_warnings(warehouse):
        progress(f"Warning: {problem}")
    return True


def build_reports(warehouse: Warehouse, progress: Progress) -> bool:
    """The daily sums behind the risk views, after `build_features` and after any scoring."""
    scores = _score_state(warehouse)
    if warehouse.mark("scores") == scores:
        return False
    progress("Building reports")
    _run(warehouse, progress, selection.reports())
    warehouse.set_mark("scores", scores)
    return True


def expire_reports(warehouse: Warehouse) -> None:
    """Before a change to `ml` that the log of scores does not show."""
    warehouse.set_mark("scores", "")


def build_team_models(warehouse: Warehouse, progress: Progress, full_refresh: bool = False) -> None:
    if arguments := selection.team_models(warehouse.workspace):
        progress("Building your own models")
        _run(warehouse, progress, arguments, full_refresh)


def is_stale(warehouse: Warehouse) -> bool:
    """Whether anything was loaded or changed since the CLI's last build, as far as can be told without dbt."""
    built = warehouse.mark("project"), warehouse.mark("data")
    return built[0] is not None and built != (_project_state(warehouse), _data_state(warehouse))


def _run(warehouse: Warehouse, progress: Progress, arguments: list[str], full_refresh: bool = False) -> None:
    from fraudmart_warehouse.dbt import gateway

    warehouse.close()
    gateway.build(
        warehouse.workspace, arguments + ["--full-refresh"] * full_refresh, lambda name: progress(f"  {name}")
    )


def _drop_retired_relations(warehouse: Warehouse) -> None:
    """A migration lists what only an earlier release's views read. Those views have now been replaced."""
    if retired := warehouse.mark("retired_relations"):
        for schema, _, name in (each.partition(".") for each in retired.split()):
            warehouse.engine.drop(f"{getattr(warehouse, schema)}.{name}")
        warehouse.set_mark("retired_relations", "")


def _project_state(warehouse: Warehouse) -> str:
    """The settings count apart from the files, since they may read environment variables."""
    files = package.digest(warehouse.workspace.root, [*package.PARTS, "dbt_packages"])
    return hashlib.sha256((files + warehouse.settings.model_dump_json()).encode()).hexdigest()


def _data_state(warehouse: Warehouse) -> str:
    sizes = " union all ".join(f"select '{name}' as name, count(*) as size from raw.{name}" for name in input_tables())
    loads = "select 'loads', coalesce(max(batch), 0) from raw.loads"
    return " ".join(str(row["size"]) for row in warehouse.engine.rows(f"{sizes} union all {loads} order by name"))


def _score_state(warehouse: Warehouse) -> str:
    return str(warehouse.value(f"select coalesce(max(score_change_id), 0) from {warehouse.ml}.score_changes"))
