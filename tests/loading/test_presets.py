"""Each preset on a few made-up rows in its layout."""

from support import cli

from fraudmart_warehouse.loading.presets import preset_names

HANDBOOK = """TRANSACTION_ID,TX_DATETIME,CUSTOMER_ID,TERMINAL_ID,TX_AMOUNT,TX_FRAUD,TX_FRAUD_SCENARIO
0,2018-06-01 08:00:00,4,9,12.5,0,0
1,2018-06-02 09:00:00,5,9,300.25,1,1
"""
LABELLED = "raw.transactions join raw.labels using (transaction_id)"


def test_handbook(workspace, write, rows):
    result = cli(workspace, "load", "--preset", "handbook", write(HANDBOOK, "in/any.csv").parent)
    assert "label_maturity_days: 7" in result.err
    assert rows(f"select customer_id, merchant_id, amount, outcome, reported_at from {LABELLED} order by 1") == [
        ("4", "9", "12.5000", "genuine", "2018-06-08 08:00:00"),
        ("5", "9", "300.2500", "fraud", "2018-06-09 09:00:00"),
    ]


def test_a_preset_loads_all_its_tables_or_none(workspace, write, rows):
    path = write(HANDBOOK.replace("300.25,1", "300.25,maybe"))
    assert "line 3, column outcome: 'maybe'" in cli(workspace, "load", "--preset", "handbook", path, code=1).err
    assert "no column 'step'" in cli(workspace, "load", "--preset", "paysim", path, code=1).err
    assert "needs one file named like" in cli(workspace, "load", "--preset", "amlsim", path, code=1).err
    assert rows("from raw.transactions") == []


def test_every_preset_is_offered(workspace):
    assert ", ".join(preset_names()) in cli(workspace, "load", "--preset", "other", ".", code=1).err
    assert all(name in cli(workspace, "load", "--help").out for name in preset_names())


def test_paysim(workspace, write, rows):
    content = """step,type,amount,nameOrig,oldbalanceOrg,nameDest,isFraud,isFlaggedFraud
        1,PAYMENT,10.5,C1,70,M1,0,0\n26,TRANSFER,40,C2,40,C3,1,1\n27,CASH_OUT,40,C3,40,C4,1,0"""
    cli(workspace, "load", "--preset", "paysim", write(content))
    assert rows(
        f"select occurred_at, kind, payee_id, merchant_id, balance_before, outcome from {LABELLED} order by 1"
    ) == [
        ("2020-01-01 00:00:00", "purchase", None, "M1", None, "genuine"),
        ("2020-01-02 01:00:00", "transfer", "C3", None, None, "fraud"),
        ("2020-01-02 02:00:00", "cash_withdrawal", None, "C4", None, "fraud"),
    ]


def test_amlsim(workspace, write, rows):
    write("nodeid,isFraud,init_balance\n0,0,5\n1,1,6\n", "in/nodes.csv")
    path = write("sourceNodeId,targetNodeId,value,time\n0,1,2.5,3\n0,1,2.5,3\n", "in/transactions.csv")
    cli(workspace, "load", "--preset", "amlsim", path)
    assert (
        rows("select occurred_at, kind, payee_id from raw.transactions")
        == [("2020-01-03 00:00:00", "transfer", "1")] * 2
    )
    assert rows("select customer_id, is_drop, reported_at from raw.customer_labels") == [
        ("0", "false", None),
        ("1", "true", None),
    ]


def test_amlworld_derives_rates_or_says_which_is_missing(workspace, write, rows):
    content = (
        "Timestamp,From Bank,Account,To Bank,Account,Amount Received,Receiving Currency,Amount Paid,"
        "Payment Currency,Payment Format,Is Laundering\n"
        "2022/09/01 00:10,01,A,01,A,125,US Dollar,100,Euro,ACH,0\n"
        "2022/09/01 00:20,01,A,02,B,10,Euro,1000,Yen,Wire,1\n"
    )
    path = write(content + "2022/09/01 00:30,02,B,01,A,5,Rupee,5,Rupee,Cash,0\n")
    assert "no rate for INR from" in cli(workspace, "load", "--preset", "amlworld", path, code=1).err
    assert rows("from raw.rates") == []
    cli(workspace, "load", "--preset", "amlworld", write(content))
    assert rows("select currency, round(rate, 9) from raw.rates order by 1") == [
        ("EUR", "1.25"),
        ("JPY", "0.0125"),
        ("USD", "1.0"),
    ]
    assert rows(f"select payee_id, kind, currency, outcome from {LABELLED} order by occurred_at") == [
        ("01-A", "other", "EUR", "genuine"),
        ("02-B", "transfer", "JPY", "fraud"),
    ]


def test_ten_tables(workspace, write, tmp_path, rows):
    for name, content in {
        "transaction_records": "TransactionID,Amount,CustomerID\n1,20.123456,7",
        "transaction_metadata": "TransactionID,Timestamp,MerchantID\n1,2022-03-01 05:00:00,8",
        "fraud_indicators": "TransactionID,FraudIndicator\n1,1",
        "anomaly_scores": "TransactionID,AnomalyScore\n1,0.75",
        "suspicious_activity": "CustomerID,SuspiciousFlag\n7,1",
        "customer_data": "CustomerID,Name\n7,Someone",
        "merchant_data": "MerchantID,MerchantName\n8,Kiosk",
    }.items():
        write(content, f"in/{name[0]}/{name}.csv")
    cli(workspace, "load", "--preset", "ten-tables", tmp_path / "in")
    assert rows(f"select amount, outcome, name from {LABELLED} join raw.merchants using (merchant_id)") == [
        ("20.1235", "fraud", "Kiosk")
    ]
    assert rows("select transaction_id, customer_id, value, known_at from raw.signals order by _row") == [
        ("1", None, "0.75", "2022-03-01 05:00:00"),
        (None, "7", "1.0", None),
    ]
