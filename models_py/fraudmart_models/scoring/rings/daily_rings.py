"""Writes each day's rings, and says whom the network gives reason to review."""

from dataclasses import asdict, dataclass
from datetime import date, timedelta

import pyarrow as pa

from fraudmart_models.scoring.rings.grouping import Member, device_sharers, find_rings, flows_from, total
from fraudmart_models.scoring.rings.surroundings import Network, Surroundings
from fraudmart_warehouse.dbt.build import expire_reports
from fraudmart_warehouse.workspace.warehouse import Warehouse


@dataclass(frozen=True)
class Referral:
    customer_id: str
    cause: str
    evidence: str
    amount: float


@dataclass(frozen=True)
class DayOfRings:
    ring_ids: dict[str, str]
    """By member."""
    referrals: list[Referral]


def write_rings(
    warehouse: Warehouse, days: list[date], anomaly_versions: list[str], keeps_ids: bool = False
) -> dict[date, DayOfRings]:
    """With `keeps_ids`, the days' rings have been seen before, and those ids count as earlier ones."""
    table, length = f"{warehouse.ml}.ring_members", timedelta(warehouse.settings.ring_days)
    surroundings = Surroundings(warehouse, days[0], days[-1], anomaly_versions)
    history = warehouse.engine.rows(
        f"""select max(day) as day, customer_id, max_by(ring_id, day) as ring_id from {table}
        where day between date '{days[0] - length}' and date '{days[0] - timedelta(not keeps_ids)}'
        group by customer_id"""
    )
    last_seen = {each["customer_id"]: (each["ring_id"], each["day"]) for each in history}
    found, rows = {}, []
    for day in days:
        network = surroundings.on(day)
        earlier = {customer: ring_id for customer, (ring_id, seen) in last_seen.items() if seen >= day - length}
        members = find_rings(network, earlier)
        last_seen |= {each.customer_id: (each.ring_id, day) for each in members}
        rows += [asdict(each) | {"day": day} for each in members]
        found[day] = DayOfRings({each.customer_id: each.ring_id for each in members}, _referrals(network, members))
    stored = {each["customer_id"]: each["ring_id"] for each in history if each["day"] == days[-1]}
    if keeps_ids and stored != found[days[-1]].ring_ids:
        expire_reports(warehouse)
    warehouse.engine.replace_days(table, "day", days[0], days[-1], pa.Table.from_pylist(rows) if rows else None)
    return found


def _referrals(network: Network, members: list[Member]) -> list[Referral]:
    """One for each customer, with the strongest cause."""

    def received(customer: str) -> float:
        return total(network.payers[customer])

    found = {
        each.customer_id: Referral(
            each.customer_id, "ring", f"{each.role.capitalize()} in a ring. {each.evidence}", received(each.customer_id)
        )
        for each in members
    }
    for customer, count in device_sharers(network).items():
        evidence = f"Shares a device with {count} confirmed drop{'s' * (count > 1)}"
        found[customer] = Referral(customer, "shared_device", evidence, received(customer))
    for customer, flows in flows_from(network, set(network.confirmed)).items():
        if len(flows) > 1:
            amount = total(flows)
            evidence = f"Received {amount:,.2f} from {len(flows)} confirmed drops"
            found[customer] = Referral(customer, "paid_by_drops", evidence, amount)
    return [each for customer, each in sorted(found.items()) if customer not in network.confirmed]
