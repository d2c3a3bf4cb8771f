"""Repeats, corrections, rejects, currencies, and taking a load back."""

import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import cli, configure

HEADER = "transaction_id,occurred_at,customer_id,amount\n"
AMOUNTS = "select transaction_id, amount::integer, _batch from raw.transactions order by 1"


def payments(**amounts):
    return HEADER + "".join(f"{name},2024-05-06 10:00,c,{amount}\n" for name, amount in amounts.items())


def test_repeats_are_ignored_and_changes_need_update(load, rows):
    load("transactions", payments(a=1, b=2))
    assert load("transactions", payments(a=1, b=2)).out == "transactions: 0 added, 2 already there\n"
    refusal = load("transactions", payments(a=1, b=5, c=3), code=1).err
    assert "transaction_id b is already loaded with other content: amount was 2.0000 and is now 5.0000" in refusal
    assert "--update" in refusal
    result = load("transactions", payments(a=1, b=5, c=3), "--update")
    assert result.out == "transactions: 1 added, 1 updated, 1 already there (batch 2)\n"
    assert rows(AMOUNTS) == [("a", "1", "1"), ("b", "5", "2"), ("c", "3", "2")]
    assert rows("select content ->> 'amount', content ->> '_batch', _batch from raw.superseded") == [
        ("2.0000", "1", "2")
    ]
    assert rows("select batch, count_added, count_updated from raw.loads") == [("1", "2", "0"), ("2", "1", "1")]


def test_several_files_are_one_load(workspace, write, rows):
    first, second, bad = write(payments(a=1), "1.csv"), write(payments(a=2, b=2), "2.csv"), write(payments(z="x"))
    cli(workspace, "load", "transactions", first, bad, code=1)
    assert "1.csv and " in cli(workspace, "load", "transactions", first, second, code=1).err
    assert rows(AMOUNTS) == []
    cli(workspace, "load", "transactions", first, second, "--update")
    assert rows(AMOUNTS) == [("a", "2", "1"), ("b", "2", "1")]


def test_derived_ids_keep_equal_rows_apart_and_survive_respelling(load, rows):
    load("transactions", "occurred_at,customer_id,amount\n" + "2024-05-06,c,5\n" * 2)
    respelled = "amount;customer_id;occurred_at;mcc;transaction_id\n" + "5,00;c;6 May 2024;;\n" * 3
    assert "1 added, 2 already there" in load("transactions", respelled).out
    # Pinned: with another recipe, files that were loaded once would be loaded again.
    assert rows("select transaction_id from raw.transactions order by 1") == [
        f"20240506-bda771f785402521-{n}" for n in "123"
    ]


def test_rows_are_stored_in_time_order(load, rows):
    load("transactions", HEADER + "a,2024-05-08,c,1\nb,2024-05-06,c,1\nc,2024-05-07,c,1\n")
    assert rows("select transaction_id from raw.transactions") == ["b", "c", "a"]


def test_a_state_is_replaced_by_default(load, rows):
    load("rates", "currency,rate,valid_from\nusd,0.9,\nusd,0.8,2024-01-01\n")
    assert "1 updated" in load("rates", "currency,rate\nUSD,0.95\n").out
    assert "--update" in load("rates", "currency,rate\nUSD,0.5\n", "--no-update", code=1).err
    assert "a rate above zero" in load("rates", "currency,rate\nUSD,0\n", code=1).err
    assert rows("select currency, rate from raw.rates order by valid_from") == [("USD", "0.8"), ("USD", "0.95")]
    load("accounts", "account_id,customer_id\n1,a\n1,b\n")
    assert "1 updated, 1 already" in load("accounts", "account_id,customer_id,opened_at\n1,a,\n1,b,2024-01-01\n").out


def test_labels_are_a_history(load, rows):
    load("labels", "transaction_id,outcome\na,fraud\n")
    load("transactions", payments(a=1))
    load("labels", "transaction_id,outcome\na,fraud\na,genuine\na,unreachable\na,genuine\n")
    assert rows("select outcome, _loaded_now from raw.labels order by _batch, _row") == [
        ("fraud", None),
        ("unreachable", "2024-05-06 23:59:59.999999"),
        ("genuine", "2024-05-06 23:59:59.999999"),
    ]


def test_rejects_are_kept_once(load, rows):
    content = "customer_id,opened_at,note\na,2024-01-01,\nb,never,call back\nc\n"
    assert "1 added, 2 rejected" in load("customers", content, "--skip-bad-rows").out
    assert "batch" not in load("customers", content, "--skip-bad-rows").out
    assert rows("select file, line, column_name, value, content ->> 'note', _batch from raw.rejects") == [
        ("file.csv", "3", "opened_at", "never", "call back", "1"),
        ("file.csv", "4", None, None, None, "1"),
    ]


def test_a_second_currency_needs_rates_from_its_first_day(workspace, load, rows):
    header = "occurred_at,customer_id,amount,currency\n"
    load("transactions", header + "2024-05-06,c,1,chf\n2024-05-06,c,2,\n")
    crowns = header + "2024-05-07,c,100 SEK,\n"
    refusal = load("transactions", crowns, code=1).err
    assert "no rate for CHF from 2024-05-06 00:00:00, SEK from 2024-05-07" in refusal
    assert "fraudmart load rates" in refusal
    configure(workspace, base_currency="chf")
    load("rates", "currency,rate,valid_from\nSEK,0.08,2024-05-08\n")
    assert "no rate for SEK from" in load("transactions", crowns, code=1).err
    load("rates", "currency,rate,valid_from\nSEK,0.08,2024-05-07\n")
    load("transactions", crowns)
    assert rows("select currency from raw.transactions order by 1") == ["CHF", "SEK", None]
    assert "no rate for SEK" in cli(workspace, "unload", 3, code=1).err


def test_unload_restores_what_was_replaced(workspace, load, rows):
    load("transactions", payments(a=1, b="12345678901234.5678"))
    load("transactions", payments(b=200, c=300, d="x"), "--update", "--skip-bad-rows")
    assert cli(workspace, "unload", 2).out == "transactions: 2 removed, 1 restored (batch 3)\n"
    assert rows("select transaction_id, amount, _batch from raw.transactions order by 1") == [
        ("a", "1.0000", "1"),
        ("b", "12345678901234.5678", "3"),
    ]
    assert rows("select content ->> 'transaction_id' from raw.superseded where _batch = 3 order by 1") == ["b", "c"]
    assert rows("from raw.rejects") == []
    assert "Nothing is left of batch 2" in cli(workspace, "unload", 2, code=1).err
    assert "no batch 9" in cli(workspace, "unload", 9, code=1).err

    cli(workspace, "unload", 3)
    assert rows(AMOUNTS) == [("a", "1", "1"), ("b", "200", "4"), ("c", "300", "4")]
    listed = json.loads(cli(workspace, "unload", "--format", "json").out)
    assert [each["files"] for each in listed] == ["file.csv", "file.csv", "(unload 2)", "(unload 3)"]


@settings(max_examples=6, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(files=st.lists(st.dictionaries(st.sampled_from("abcd"), st.integers(1, 3)), min_size=2, max_size=4))
def test_updates_behave_like_a_dictionary(workspace, load, rows, files):
    def stored():
        return {name: int(amount) for name, amount, _ in rows(AMOUNTS)}

    expected = stored()
    for file in files:
        changes = {name for name, amount in file.items() if expected.get(name) != amount}
        result = load("transactions", payments(**file), "--update").out
        expected |= file
        assert stored() == expected
        assert ("batch" in result) == bool(changes)
