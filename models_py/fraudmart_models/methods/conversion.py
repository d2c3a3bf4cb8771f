"""Builds one ONNX graph from scorers: `features` [N, n] in, `score` [N] out. `storage` checks it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, compose, helper, numpy_helper

from fraudmart_models.methods.preparation import Filling, Scaling
from fraudmart_models.methods.scorer import Scorer

# The newest that the XGBoost converter writes.
_OPSETS = {"": 15, "ai.onnx.ml": 3}
_IR_VERSION = 8


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        """Append a node and return its output's name. An input is a name or a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"step_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: np.ndarray | np.generic) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant_{len(self.constants)}"))
        return self.constants[-1].name

    def include(self, model: onnx.ModelProto, source: str) -> str:
        """Append a converted estimator, fed from `source`, and return the name of its last output."""
        graph = compose.add_prefix_graph(model.graph, f"estimator_{len(self.nodes)}_")
        self.nodes += [helper.make_node("Identity", [source], [graph.input[0].name]), *graph.node]
        self.constants += graph.initializer
        return graph.output[-1].name


def to_onnx(scorers: Sequence[Scorer], count_features: int) -> bytes:
    """Raises whatever a converter raises for an estimator that it does not know."""
    graph = _Graph()
    mean = graph.add("Mean", *(_score(graph, scorer, count_features) for scorer in scorers))
    clipped = graph.add("Clip", mean, np.float32(0), np.float32(1))
    model = helper.make_model(
        helper.make_graph(
            [*graph.nodes, helper.make_node("Identity", [clipped], ["score"])],
            "fraudmart",
            [helper.make_tensor_value_info("features", TensorProto.FLOAT, [None, count_features])],
            [helper.make_tensor_value_info("score", TensorProto.FLOAT, [None])],
            graph.constants,
        ),
        opset_imports=[helper.make_opsetid(domain, version) for domain, version in _OPSETS.items()],
        ir_version=_IR_VERSION,
    )
    return model.SerializeToString()


def _score(graph: _Graph, scorer: Scorer, count_features: int) -> str:
    values = "features" if scorer.columns is None else graph.add("Gather", "features", scorer.columns, axis=1)
    if isinstance(scorer.preparation, Filling):
        values = graph.add("Where", graph.add("IsNaN", values), scorer.preparation.fill, values)
    elif isinstance(scorer.preparation, Scaling):
        values = _scale(graph, scorer.preparation, values)
    width = scorer.prepare(np.zeros((1, count_features), dtype=np.float32)).shape[1]
    answer = graph.add("Gather", graph.include(_convert(scorer, width), values), np.int64(-1), axis=1)
    if scorer.output == "probability":
        return answer
    margin = graph.add("Mul", graph.add("Sub", answer, np.float32(scorer.centre)), np.float32(scorer.slope))
    return graph.add("Sigmoid", graph.add("Asinh", margin))


def _scale(graph: _Graph, scaling: Scaling, values: str) -> str:
    """In double precision, so that a tree further on sees the very numbers that it sees in Python."""
    is_missing = graph.add("IsNaN", values)
    filled = graph.add("Where", is_missing, scaling.median, graph.add("Cast", values, to=TensorProto.DOUBLE))
    centred = graph.add("Div", graph.add("Sub", filled, scaling.median), scaling.width)
    size = graph.add("Log", graph.add("Add", graph.add("Abs", centred), np.float64(1)))
    shortened = graph.add("Mul", graph.add("Sign", centred), size)
    standard = graph.add("Div", graph.add("Sub", shortened, scaling.mean), scaling.deviation)
    scaled = graph.add("Cast", standard, to=TensorProto.FLOAT)
    if not len(scaling.marked):
        return scaled
    marks = graph.add("Gather", graph.add("Cast", is_missing, to=TensorProto.FLOAT), scaling.marked, axis=1)
    return graph.add("Concat", scaled, marks, axis=1)


def _convert(scorer: Scorer, width: int) -> onnx.ModelProto:
    if hasattr(scorer.estimator, "get_booster"):
        from onnxmltools import convert_xgboost
        from onnxmltools.convert.common.data_types import FloatTensorType

        inputs = [("X", FloatTensorType([None, width]))]
        return convert_xgboost(scorer.estimator, initial_types=inputs, target_opset=_OPSETS[""])

    import skl2onnx

    if scorer.output == "log_odds":
        raise NotImplementedError("The converter for naive Bayes gives only probabilities.")
    options = {"probability": {"zipmap": False}, "margin": {"zipmap": False, "raw_scores": True}}.get(scorer.output)
    # A search is converted as the estimator that it chose.
    estimator = getattr(scorer.estimator, "best_estimator_", scorer.estimator)
    return skl2onnx.to_onnx(estimator, np.zeros((1, width), dtype=np.float32), options=options, target_opset=_OPSETS)
