"""A day of ordinary banking, by everyone: drops and victims too."""

import numpy as np
import polars as pl
from numpy.random import Generator

from fraudmart_models.simulation.draws import WAKING_HOURS, Array, around, chance, one_of, owners, time_on
from fraudmart_models.simulation.operations import CARD_KINDS, Kind, operations
from fraudmart_models.simulation.population import Population
from fraudmart_models.simulation.spec import BankSpec

WEEK = (0.98, 0.97, 1.0, 1.03, 1.2, 1.1, 0.72)
KINDS = {
    Kind.purchase: 62,
    Kind.transfer: 15,
    Kind.cash_withdrawal: 7,
    Kind.cash_deposit: 1.8,
    Kind.balance_inquiry: 10.5,
    Kind.service: 2.5,
    Kind.refund: 1.2,
}
# After the shift, honest customers use less cash and pay more.
DRIFTED_KINDS = KINDS | {Kind.transfer: 20, Kind.cash_withdrawal: 3.5, Kind.balance_inquiry: 15}
DRIFTED_PRICES = 1.2
HUB_MERCHANT = 0


def everyday(rng: Generator, spec: BankSpec, people: Population, day: int, count_other_rows: int) -> pl.DataFrame:
    """The day's routine operations. The hubs' share is of these and the day's other rows together."""
    has_drifted = day >= spec.shift_at
    pace = people.operations_per_day * WEEK[spec.date_of(day).weekday()]
    customer = owners(rng.poisson(pace * (people.active_from < day + 1)))
    count = len(customer)

    kind = one_of(rng, DRIFTED_KINDS if has_drifted else KINDS, count)
    merchant = _mostly(rng, people.favourites, customer, 0.8, people.merchants.pick(rng, count))
    payee = _mostly(rng, people.contacts, customer, 0.82, people.strangers(rng, count))

    if spec.hub_share:
        share = spec.hub_share * (count + count_other_rows) / max(count, 1)
        draw = rng.random(count)
        to_merchant, to_payee = draw < share, draw > 1 - share
        kind[to_merchant], merchant[to_merchant] = Kind.purchase, HUB_MERCHANT
        kind[to_payee], payee[to_payee] = Kind.transfer, people.count

    median = np.where(np.isin(kind, CARD_KINDS), people.merchants.price[merchant], 70) * people.wealth[customer]
    amount = around(rng, median, np.where(kind == Kind.transfer, 1.15, 0.7), count)
    return operations(
        rng,
        people,
        "everyday",
        at=time_on(rng, np.full(count, day), WAKING_HOURS),
        customer=customer,
        kind=kind,
        amount=amount * (DRIFTED_PRICES if has_drifted else 1),
        payee=payee,
        merchant=merchant,
    )


def _mostly(rng: Generator, habits: Array, customer: Array, share: float, otherwise: Array) -> Array:
    """For that share of rows, one of the customer's habits, and more often an early one."""
    rank = (habits.shape[1] * rng.random(len(customer)) ** 1.7).astype(int)
    return np.where(chance(rng, share, len(customer)), habits[customer, rank], otherwise)
