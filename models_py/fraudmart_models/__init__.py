"""Estimators, training, evaluation, the model store and scoring."""
