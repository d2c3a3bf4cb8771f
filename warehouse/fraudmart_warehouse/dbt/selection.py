"""Which of the project's nodes each stage of a run builds, as arguments for dbt."""

from fraudmart_warehouse.dbt.manifest import read_manifest
from fraudmart_warehouse.workspace.folder import Workspace

OURS_AND_UPSTREAM = "+package:fraudmart"
# These can fail only through a fault in fraudmart. A bare `dbt build` still runs them.
SELF_CHECKS = "package:fraudmart,tag:self_check"
_STORED = [f"package:fraudmart,config.materialized:{kind}" for kind in ("by_day", "table", "incremental")]
REPORTS = [f"{stored},fqn:fraudmart.reporting" for stored in _STORED]
# Other views depend on the project's files alone. These two also have a column for each signal.
DAILY_FEATURES = [*_STORED, "package:fraudmart,customer_inputs", "package:fraudmart,transaction_inputs"]


def everything() -> list[str]:
    return _arguments([OURS_AND_UPSTREAM])


def features(workspace: Workspace, with_reports: bool) -> list[str]:
    """What new data can change, and the team's own nodes that it reads."""
    upstream = [f"{OURS_AND_UPSTREAM},package:{name}" for name in _team_packages(workspace)]
    return _arguments(DAILY_FEATURES + upstream, [] if with_reports else REPORTS)


def reports() -> list[str]:
    return _arguments(REPORTS)


def team_models(workspace: Workspace) -> list[str] | None:
    """The team's nodes that come after ours; in a workspace made by `init`, all the others. None if there are none."""
    manifest = read_manifest(workspace)
    if workspace.is_host:
        ours = (key for key, node in manifest["nodes"].items() if node["package_name"] == "fraudmart")
        if all(child.split(".")[1] == "fraudmart" for key in ours for child in manifest["child_map"].get(key, ())):
            return None
    elif not _team_packages(workspace):
        return None
    return _arguments(["package:fraudmart+" if workspace.is_host else "fqn:*"], [OURS_AND_UPSTREAM])


def _team_packages(workspace: Workspace) -> list[str]:
    return sorted({node["package_name"] for node in read_manifest(workspace)["nodes"].values()} - {"fraudmart"})


def _arguments(selected: list[str], excluded: list[str] | None = None) -> list[str]:
    return ["--exclude-resource-type=unit_test", "--select", *selected, "--exclude", SELF_CHECKS, *(excluded or [])]
