"""Random draws that the rest of the simulator is phrased in."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray  # of any element type
HOUR = 1 / 24

# How busy each two hours of the day are, from midnight.
Hours = Sequence[float]
WAKING_HOURS = (1.2, 0.5, 0.7, 4, 9, 12, 14, 12, 14, 13, 8, 3.5)
OFFICE_HOURS = (0.5, 0.3, 0.3, 2, 10, 16, 15, 16, 14, 9, 5, 2)
LATE_HOURS = (10, 7, 3, 1, 1, 1, 1, 1, 2, 4, 9, 14)


def weighted(rng: Generator, weights: Sequence[float] | Array, count: int) -> Array:
    """Positions in `weights`, each as often as its weight says."""
    bounds = np.cumsum(weights)
    return np.searchsorted(bounds, rng.random(count) * bounds[-1], side="right")


def one_of(rng: Generator, weights: Mapping, count: int) -> Array:
    """Keys of `weights`, each as often as its weight says."""
    return np.array(list(weights))[weighted(rng, list(weights.values()), count)]


def chance(rng: Generator, probability: float | Array, count: int) -> Array:
    return rng.random(count) < probability


def around(rng: Generator, median: float | Array, spread: float | Array, count: int) -> Array:
    """Log-normal values: about two in three lie within a factor of e**spread of the median."""
    return median * np.exp(spread * rng.standard_normal(count))


def time_on(rng: Generator, day: Array, hours: Hours) -> Array:
    """A moment on each of those days."""
    return np.floor(day) + (weighted(rng, hours, len(day)) + rng.random(len(day))) / len(hours)


def owners(counts: Array) -> Array:
    """The owner of each item, when owner i has `counts[i]` of them."""
    return np.repeat(np.arange(len(counts)), counts)
