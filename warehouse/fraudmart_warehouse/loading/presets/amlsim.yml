# IBM AMLSim: transfers between accounts, with a label on each account. `time` is a day number.
advice: >-
  Day 1 is taken to be 2020-01-01. Labels are on accounts and undated, so they train the drop model only;
  there are no transaction labels, so the transaction model is an anomaly model and FBP is null.

files:
  transfers:
    names: ["transactions*"]
    columns: [sourceNodeId, targetNodeId, value, time]
  nodes:
    names: ["nodes*"]
    columns: [nodeid, isFraud]

fills:
  - table: transactions
    file: transfers
    columns:
      occurred_at: timestamp '2020-01-01' + to_days(try_cast("time" as integer) - 1)
      customer_id: sourceNodeId
      payee_id: targetNodeId
      amount: value
  - table: customers
    file: nodes
    columns:
      customer_id: nodeid
  - table: customer_labels
    file: nodes
    columns:
      customer_id: nodeid
      is_drop: isFraud
