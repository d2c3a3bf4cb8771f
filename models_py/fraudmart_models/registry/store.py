"""Models are stored in the warehouse, as data that cannot run code."""

import io
from datetime import UTC, datetime

import numpy as np

from fraudmart_models.methods.storage import Frozen
from fraudmart_models.registry.card import Card
from fraudmart_models.registry.model import Model
from fraudmart_warehouse.dbt import feature_fingerprint
from fraudmart_warehouse.errors import FraudmartError
from fraudmart_warehouse.workspace import audit
from fraudmart_warehouse.workspace.warehouse import Warehouse


def next_version(warehouse: Warehouse, target: str) -> str:
    number = warehouse.value(f"select count(*) + 1 from {warehouse.ml}.models where target = '{target}'")
    return f"{target}-{number:04d}"


def save(
    warehouse: Warehouse, model: Model, reference_rows: np.ndarray, definitions: feature_fingerprint.Definitions
) -> None:
    """`reference_rows` are kept with their scores, since a library's new release can change a model's results."""
    card = model.card
    row = {
        "model_version": model.version,
        **card.model_dump(include={"target", "as_of", "method", "sampler", "label_source", "meaning"}),
        "is_anomaly": card.is_anomaly,
        "card": card.model_dump_json(),
        "format": model.frozen.format,
        "payload": model.frozen.payload,
        "onnx": model.frozen.onnx,
        "reference": _reference(model, reference_rows),
        "trained_at": datetime.now(UTC).replace(tzinfo=None),
    }
    feature_fingerprint.remember(warehouse, definitions)
    warehouse.engine.append(f"{warehouse.ml}.models", [row])
    details = f"{card.method}, as of {card.as_of}, on {card.count_rows:,} rows with {card.count_positive:,} positives"
    audit.record(warehouse, "train", model.version, details)


def scramble_reference(warehouse: Warehouse, version: str) -> None:
    """An earlier release kept real rows."""
    table, is_theirs = f"{warehouse.ml}.models", f"model_version = {warehouse.engine.text(version)}"
    stored = _read_reference(warehouse, version)
    if "is_scrambled" not in stored:
        reference = _reference(load(warehouse, version), stored["rows"])
        warehouse.engine.rewrite(table, {"reference": f"unhex('{reference.hex()}')"}, is_theirs)


def _reference(model: Model, rows: np.ndarray) -> bytes:
    """Each column is shuffled by itself, so that no row is any customer's."""
    scrambled, content = np.random.default_rng(0).permuted(np.sort(rows, axis=0), axis=0), io.BytesIO()
    np.savez_compressed(content, rows=scrambled, scores=model.score_matrix(scrambled), is_scrambled=True)
    return content.getvalue()


def read(warehouse: Warehouse, version: str) -> Model:
    """As it is stored. To score with a model, `load` it."""
    (row,) = warehouse.engine.rows(f"select card, format, payload, onnx from {_row_of(warehouse, version)}")
    frozen = Frozen(row["format"], bytes(row["payload"]), row["onnx"] and bytes(row["onnx"]))
    return Model(Card.model_validate_json(row["card"]), frozen, version)


def load(warehouse: Warehouse, version: str) -> Model:
    model, reference = read(warehouse, version), _read_reference(warehouse, version)
    if not np.allclose(model.score_matrix(reference["rows"]), reference["scores"], rtol=0, atol=1e-4):
        raise FraudmartError(
            f"{version} no longer gives the scores it gave when it was trained, as can happen when a library is "
            "upgraded. Go back to the earlier library, or train a new model and promote it."
        )
    return model


def _read_reference(warehouse: Warehouse, version: str) -> np.lib.npyio.NpzFile:
    content = warehouse.value(f"select reference from {_row_of(warehouse, version)}")
    return np.load(io.BytesIO(content), allow_pickle=False)


def _row_of(warehouse: Warehouse, version: str) -> str:
    return f"{warehouse.ml}.models where model_version = {warehouse.engine.text(version)}"
