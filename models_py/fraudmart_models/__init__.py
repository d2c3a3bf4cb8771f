"""Estimators, training, evaluation, the model store and scoring."""

import os

# OpenMP threads spin while they wait, which makes training ten times slower as soon as anything else uses a core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
