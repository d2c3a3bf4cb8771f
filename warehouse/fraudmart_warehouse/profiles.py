"""Finds the database of a team's own dbt project, without the seconds that importing dbt takes."""

import os
from pathlib import Path

from jinja2 import TemplateError
from jinja2.sandbox import SandboxedEnvironment

from fraudmart_warehouse.errors import FraudmartError
from fraudmart_warehouse.package import read_yaml


def profile_database(root: Path, profile_name: str) -> Path:
    """The DuckDB file of the project's target, looked up in the order that dbt uses."""
    chosen = os.environ.get("DBT_PROFILES_DIR")
    folder = root / chosen if chosen else root if (root / "profiles.yml").exists() else Path.home() / ".dbt"
    try:
        profile = read_yaml(folder / "profiles.yml")[profile_name]
        target = os.environ.get("DBT_TARGET") or _rendered(profile.get("target", "default"))
        return root / Path(_rendered(profile["outputs"][target]["path"])).expanduser()
    except (OSError, KeyError, TemplateError) as error:
        raise FraudmartError(
            f"Found no DuckDB `path` for the profile {profile_name} in {folder / 'profiles.yml'}: {error}"
        ) from error


def _rendered(value: str) -> str:
    def env_var(name: str, default: str | None = None) -> str:
        return os.environ[name] if default is None else os.environ.get(name, default)

    return SandboxedEnvironment().from_string(value).render(env_var=env_var)
