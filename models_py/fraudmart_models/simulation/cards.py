"""Episodes of card use: a burst on one card, stolen or not, and a merchant that charges other people's cards."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.random import Generator

from fraudmart_models.simulation.draws import HOUR, WAKING_HOURS, Hours, around, chance, owners, time_on
from fraudmart_models.simulation.incumbent import screen
from fraudmart_models.simulation.operations import Channel, Kind, operations
from fraudmart_models.simulation.population import Population
from fraudmart_models.simulation.spec import WARM_UP_DAYS


@dataclass(frozen=True, kw_only=True)
class Burst:
    name: str
    per_million_customer_days: float
    is_fraud: bool = False
    purchases: float
    lasts_hours: float
    hours: Hours = WAKING_HOURS
    mccs: Sequence[str]
    price_factor: float
    online_share: float
    probe_share: float = 0.0  # of bursts that open with a tiny purchase, to see whether the card works
    decline_share: float = 0.03

    def play(self, rng: Generator, people: Population, begin: int, end: int) -> pl.DataFrame:
        """Screened purchases of the bursts that start from day `begin` until `end`."""
        count_bursts = rng.poisson(self.per_million_customer_days * people.count * (end - begin) / 1e6)
        starts_at = time_on(rng, rng.integers(begin, end, count_bursts), self.hours)
        burst = owners(1 + rng.poisson(rng.gamma(2, (self.purchases - 1) / 2, count_bursts)))
        count = len(burst)
        is_first = np.diff(burst, prepend=-1) > 0
        length = around(rng, self.lasts_hours * HOUR, 1.0, count_bursts)
        merchant = people.merchants.pick(rng, count, self.mccs)
        amount = around(rng, people.merchants.price[merchant] * self.price_factor, 0.8, count)
        purchases = operations(
            rng,
            people,
            self.name,
            at=starts_at[burst] + ~is_first * rng.random(count) * length[burst],
            customer=people.active(rng, starts_at)[burst],
            kind=Kind.purchase,
            amount=np.where(is_first & chance(rng, self.probe_share, count), around(rng, 2, 0.5, count), amount),
            merchant=merchant,
            channel=np.where(chance(rng, self.online_share, count), Channel.online, Channel.pos),
            is_fraud=self.is_fraud,
            decline_share=self.decline_share,
        )
        return screen(rng, purchases)


@dataclass(frozen=True, kw_only=True)
class CompromisedMerchant:
    name: str
    per_million_customer_days: float
    charges: float
    days: float
    hours: Hours = WAKING_HOURS
    price_factor: float

    def play(self, rng: Generator, people: Population, begin: int, end: int) -> pl.DataFrame:
        """Screened false charges from day `begin` until `end`. The merchants' honest trade goes on beside them."""
        span = end - begin + WARM_UP_DAYS
        count_merchants = rng.poisson(self.per_million_customer_days * people.count * span / 1e6)
        case = owners(rng.poisson(self.charges, count_merchants))
        count = len(case)
        merchant = rng.integers(people.merchants.count, size=count_merchants)[case]
        starts_at = rng.uniform(end - span, end, count_merchants)
        at = time_on(rng, starts_at[case] + rng.random(count) * self.days, self.hours)
        charges = operations(
            rng,
            people,
            self.name,
            at=at,
            customer=people.active(rng, at),
            kind=Kind.purchase,
            amount=around(rng, people.merchants.price[merchant] * self.price_factor, 0.5, count),
            merchant=merchant,
            channel=np.where(chance(rng, 0.85, count), Channel.online, Channel.pos),
            is_fraud=True,
        )
        return screen(rng, charges.filter(pl.col("at").is_between(begin, end, closed="left")))
