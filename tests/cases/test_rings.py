from datetime import date, timedelta

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st
from support import bank_in, cli, load_frames, query, table

from fraudmart_models.scoring.rings.grouping import find_rings
from fraudmart_models.scoring.rings.surroundings import Flow, Network

DAY = date(2025, 3, 1)


def network_of(flows, confirmed, **facts):
    network = Network(DAY, dict.fromkeys(confirmed, DAY - timedelta(9)), dict.fromkeys(confirmed, "Confirmed"), **facts)
    for payer, payee in flows:
        network.payees[payer][payee] = network.payers[payee][payer] = Flow(100, True, 0, DAY - timedelta(5))
    return network


def rings_of(network, earlier=None):
    return {each.customer_id: each.ring_id for each in find_rings(network, earlier or {})}


def test_two_mules_and_their_collector_are_one_ring(ring_bank):
    (ring,) = query(
        ring_bank, "from risk.rings semi join (from risk.ring_members where customer_id = 'collector') using (ring_id)"
    )
    members = query(ring_bank, f"from risk.ring_members where ring_id = '{ring['ring_id']}'")
    roles = {"mule 1": "receiver", "mule 2": "receiver", "sharer": "receiver", "collector": "collector"}
    assert {each["customer_id"]: each["role"] for each in members} == roles
    figures = ["count_confirmed", "amount_in", "amount_within", "amount_out"]
    assert [ring[name] for name in figures] == [2, 9 + 900 + 700 + 2, 850 + 660, 1450 + 80]
    assert query(ring_bank, "select ring_id from risk.customer_risk where customer_id = 'mule 2'") == [
        {"ring_id": ring["ring_id"]}
    ]


def test_a_rings_money_follows_a_verdict_that_was_built_before_it_was_scored(ring_bank, tmp_path):
    workspace = bank_in(tmp_path, like=ring_bank)
    now = table(workspace, "select max(occurred_at) + interval 1 second from raw.transactions").item()
    finding = {"customer_id": "foreign account", "is_drop": True, "reported_at": now}
    load_frames(workspace, {"customer_labels": [finding]})
    for command in ("build", "score"):
        cli(workspace, command)
    received = "select amount_from_members from risk.ring_members where customer_id = 'foreign account'"
    assert table(workspace, received).item() == 1450


def test_a_rings_alerts_stand_together(ring_bank):
    alerts = table(ring_bank, "from risk.alerts where ring_id is not null")
    rings = alerts.group_by("alert_date", "ring_id").agg(
        size=pl.len(), span=pl.col("rank").max() - pl.col("rank").min()
    )
    assert rings["size"].max() > 2
    assert (rings["span"] + 1 == rings["size"]).all()


def test_an_employer_and_a_small_utility_tie_nobody():
    flows = [("a", "x"), ("b", "x"), ("c", "y"), ("d", "y")]
    flows += [("employer", each) for each in "abcd"] + [(each, "utility") for each in "abcdefghijk"]
    rings = rings_of(network_of(flows, "abcd"))
    assert rings.keys() == set("abcdxy")
    assert rings["a"] == rings["x"] != rings["y"]


def test_a_clearing_settles_only_what_came_before():
    flows = [("a", "x"), ("b", "x")]
    assert rings_of(network_of(flows, "ab", cleared={"x": DAY - timedelta(1)})) == {}
    assert "x" in rings_of(network_of(flows, "ab", cleared={"x": DAY - timedelta(6)}))


def test_ids_outlive_a_merger_and_a_split():
    merged = network_of([("a", "b"), ("b", "c"), ("c", "d"), ("d", "e")], "abcde")
    assert set(rings_of(merged, dict.fromkeys("ab", "small") | dict.fromkeys("cde", "large")).values()) == {"large"}
    split = rings_of(network_of([("a", "b"), ("c", "d"), ("d", "e")], "abcde"), dict.fromkeys("abcde", "old"))
    assert (split["a"], split["c"]) == ("R250301-1", "old")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.sampled_from("abcdefghij")] * 2), unique=True), st.sets(st.sampled_from("abcdefghij")))
def test_rings_do_not_depend_on_the_order_of_rows_and_keep_their_ids(flows, confirmed):
    flows = [(payer, payee) for payer, payee in flows if payer != payee]
    rings = rings_of(network_of(flows, sorted(confirmed)))
    assert rings_of(network_of(flows[::-1], sorted(confirmed, reverse=True))) == rings
    renamed = {customer: f"earlier {ring}" for customer, ring in rings.items()}
    assert rings_of(network_of(flows, confirmed), renamed) == renamed
