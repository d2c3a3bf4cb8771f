"""Where cards are used."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from fraudmart_models.simulation.draws import Array, around, weighted

CUSTOMERS_PER_MERCHANT = 5

# MCC: share of purchases, median amount, share made online.
TRADES = {
    "5411": (24, 24, 0.04),  # groceries
    "5499": (5, 9, 0.02),  # convenience stores
    "5541": (6, 42, 0.0),  # fuel
    "5311": (4, 38, 0.4),  # department stores
    "5651": (4, 48, 0.45),  # clothes
    "5732": (2, 110, 0.6),  # electronics
    "5944": (0.4, 130, 0.3),  # jewellery
    "5912": (4, 15, 0.1),  # pharmacies
    "5816": (3, 12, 1.0),  # digital games
    "5999": (4, 27, 0.7),  # other retail
    "5812": (8, 31, 0.1),  # restaurants
    "5814": (10, 10, 0.25),  # fast food
    "4111": (5, 4, 0.3),  # local transport
    "4900": (3, 85, 0.9),  # utilities
    "4814": (3, 25, 0.9),  # telephone
    "8011": (1.2, 60, 0.05),  # doctors
    "8021": (0.5, 110, 0.02),  # dentists
    "8111": (0.2, 190, 0.3),  # lawyers
    "5300": (2, 75, 0.1),  # wholesale clubs
    "7011": (1, 150, 0.6),  # hotels
    "7512": (0.5, 120, 0.6),  # car rental
    "4511": (0.8, 170, 0.95),  # airlines
    "7995": (1.5, 25, 0.85),  # gambling
    "4829": (0.8, 120, 0.8),  # remittances
    "6051": (0.5, 110, 0.9),  # foreign currency and crypto
    "6012": (0.4, 95, 0.4),  # financial services
}


class Merchants:
    """At least one merchant in every trade, a few of them much busier than the rest."""

    def __init__(self, rng: Generator, customers: int) -> None:
        self.count = len(TRADES) + customers // CUSTOMERS_PER_MERCHANT
        share, price, online_share = np.array(list(TRADES.values())).T
        trade = np.concatenate([np.arange(len(TRADES)), weighted(rng, np.sqrt(share), self.count - len(TRADES))])
        size = around(rng, 1, 1.2, self.count)
        self.mcc = np.array(list(TRADES))[trade]
        self.popularity = share[trade] * size / np.bincount(trade, size)[trade]
        self.price = around(rng, price[trade], 0.3, self.count)
        self.online_share = online_share[trade]

    def pick(self, rng: Generator, count: int, favoured: Sequence[str] = ()) -> Array:
        """Merchants by popularity. If some MCCs are favoured, they get three picks in four."""
        weights = self.popularity / self.popularity.sum()
        if favoured:
            extra = weights * np.isin(self.mcc, favoured)
            weights = weights + 3 * extra / extra.sum()
        return weighted(rng, weights, count)
