"""The bank's customers, their habits, and the accounts at other banks that they pay."""

import numpy as np
from numpy.random import Generator

from fraudmart_models.simulation.draws import OFFICE_HOURS, Array, around, chance, time_on
from fraudmart_models.simulation.merchants import Merchants
from fraudmart_models.simulation.spec import WARM_UP_DAYS, BankSpec

OPENED_PER_CUSTOMER_DAY = 0.0012
MAX_NEW_SHARE = 0.35
DORMANT_SHARE = 0.1
OUTSIDERS_PER_CUSTOMER = 3
FAVOURITES = 12
CONTACTS = 5
# Episodes bring the total to about one.
EVERYDAY_OPERATIONS = 0.92


class Population:
    """Customers, in the order in which they become active. Accounts at other banks are numbered after them."""

    def __init__(self, rng: Generator, spec: BankSpec) -> None:
        self.count = count = spec.customers
        self.count_accounts = count * (1 + OUTSIDERS_PER_CUSTOMER)
        self.merchants = Merchants(rng, count)

        span = WARM_UP_DAYS + spec.days
        count_late = int(count * (DORMANT_SHARE + min(OPENED_PER_CUSTOMER_DAY * span, MAX_NEW_SHARE)))
        arrivals = np.sort(time_on(rng, rng.integers(-WARM_UP_DAYS, spec.days, count_late), OFFICE_HOURS))
        self.active_from = np.concatenate([np.full(count - count_late, -np.inf), arrivals])
        is_late = np.isfinite(self.active_from)
        self.is_dormant = is_late & chance(rng, DORMANT_SHARE * count / max(count_late, 1), count)
        self.is_new = is_late & ~self.is_dormant
        long_ago = time_on(rng, -WARM_UP_DAYS - rng.uniform(1, 3650, count), OFFICE_HOURS)
        self.opened_at = np.where(self.is_new, self.active_from, long_ago)

        pace = around(rng, 1, 0.75, count)
        active_share = 1 - np.clip(self.active_from, 0, None) / spec.days
        self.operations_per_day = pace * EVERYDAY_OPERATIONS / np.mean(pace * active_share)
        self.wealth = around(rng, 1, 0.45, count)
        self.favourites = self.merchants.pick(rng, count * FAVOURITES).reshape(count, FAVOURITES)
        self.contacts = self.strangers(rng, count * CONTACTS).reshape(count, CONTACTS)

    def active(self, rng: Generator, at: Array) -> Array:
        """For each moment, a customer who is active by then."""
        return rng.integers(np.searchsorted(self.active_from, at, side="right"))

    def outsiders(self, rng: Generator, count: int) -> Array:
        """Accounts at other banks. The first few are paid by many, as landlords and tax offices are."""
        return self.count + ((self.count_accounts - self.count) * rng.random(count) ** 3).astype(int)

    def strangers(self, rng: Generator, count: int) -> Array:
        """Any accounts, most of them at this bank."""
        return np.where(chance(rng, 0.65, count), rng.integers(self.count, size=count), self.outsiders(rng, count))

    def is_open(self, account: Array, at: Array) -> Array:
        """Whether each account exists by then. Those at other banks always do."""
        is_customer = (account >= 0) & (account < self.count)
        return ~is_customer | (self.opened_at[np.where(is_customer, account, 0)] <= at)
