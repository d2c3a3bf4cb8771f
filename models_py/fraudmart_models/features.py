"""What the models read: the features' names, their wording, and a hash of what they mean."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any, Literal

from fraudmart_warehouse.warehouse import Warehouse

Target = Literal["transaction", "drop"]
TARGETS: tuple[Target, ...] = ("transaction", "drop")
MCC_AMOUNTS = [f"amount_{group}" for group in "acfhjoqrtuxz"]

_STORED = {"transaction": "transaction_features", "drop": "customer_features"}
_COMMENTS_AND_SPACE = re.compile(r"\{#.*?#\}|--[^\n]*|\s+", re.DOTALL)
_ROLE = re.compile(r"(payer|payee)_(.+)")


def inputs(warehouse: Warehouse, target: Target) -> str:
    """The view that joins our features and the team's own."""
    return f"{warehouse.features}.{'customer' if target == 'drop' else 'transaction'}_inputs"


def feature_names(warehouse: Warehouse, target: Target) -> list[str]:
    columns = warehouse.engine.columns(inputs(warehouse, target))
    return [name for name, kind in columns.items() if kind.lower() == "float" or name in MCC_AMOUNTS]


def select_list(warehouse: Warehouse, names: Sequence[str], alias: str = "f") -> str:
    return ", ".join(f"{alias}.{warehouse.engine.quoted(name)}" for name in names)


def wording(warehouse: Warehouse, target: Target, names: Sequence[str]) -> dict[str, str]:
    """Each feature's description in its dbt model's YAML."""
    nodes = warehouse.workspace.nodes()

    def described(model: str, column: str) -> str | None:
        return nodes.get(model, {}).get("columns", {}).get(column, {}).get("description")

    def words(name: str) -> str:
        if own := described(_STORED[target], name):
            return own
        if role := _ROLE.fullmatch(name):
            return f"{role[1].capitalize()}'s {_lower(described(_STORED['drop'], role[2]) or words(role[2]))}"
        source, _, column = name.partition("__")
        return described(source, column) or (f"Signal {column}" if source == "signal" else column or name)

    return {name: words(name).strip().rstrip(".") for name in names}


def _lower(words: str) -> str:
    return words[0].lower() + words[1:]


def meaning(warehouse: Warehouse, names: Sequence[str]) -> str:
    """Changes when the SQL, seeds or settings behind these features do, and not with comments or the engine."""
    manifest = warehouse.workspace.manifest()
    everything = manifest["nodes"] | manifest["macros"]
    settings = warehouse.settings
    sources = {name.partition("__")[0] for name in names if "__" in name}
    own = [name for name in settings.own_features if sources & {name, f"payer_{name}", f"payee_{name}"}]
    nodes = warehouse.workspace.nodes()
    waiting = [nodes[name]["unique_id"] for name in ("transaction_features", *own)]
    definitions: dict[str, str] = {}
    while waiting:
        key = waiting.pop()
        node = everything.get(key)
        if node is None or key in definitions or not _defines_features(node):
            continue
        code = node["checksum"]["checksum"] if node["resource_type"] == "seed" else node.get("raw_code")
        definitions[key] = _COMMENTS_AND_SPACE.sub("", code or node["macro_sql"])
        waiting += node["depends_on"].get("nodes", []) + node["depends_on"]["macros"]
    mapping = settings.inputs.get("transactions")
    chosen = [settings.label_maturity_days, settings.small_cash_amount, settings.timezone, settings.base_currency]
    chosen += [sorted(mapping.values.items())] if mapping and mapping.values else []
    return hashlib.sha256(repr((sorted(definitions.values()), chosen)).encode()).hexdigest()[:16]


def _defines_features(node: dict[str, Any]) -> bool:
    """Bookkeeping, engines' spellings and dbt's own macros give no feature its meaning."""
    if node["resource_type"] != "macro":
        return node["name"] != "input_changes"
    is_plumbing = re.search(r"engines|materialization|plan\.sql|input_table", node["original_file_path"])
    return not (is_plumbing or re.fullmatch(r"dbt(_duckdb|_spark)?", node["package_name"]))
