"""Estimators, samplers and searches, and how to fit and store them. `catalog` lists them."""
