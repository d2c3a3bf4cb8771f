"""Estimators, training, evaluation, the model store and scoring."""

import os

# OpenMP threads spin while they wait, which makes training ten times slower as soon as anything else uses a core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
# ONNX Runtime reports its use over the network unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
