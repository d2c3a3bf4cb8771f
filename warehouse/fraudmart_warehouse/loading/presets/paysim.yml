# Lopez-Rojas: PaySim, simulated mobile money. A step is an hour.
# Not declared: isFlaggedFraud, and the balances, since a simulated fraud takes exactly what the account holds.
advice: >-
  Step 1 is taken to be 2020-01-01 00:00. Balances and isFlaggedFraud are left out, as they give the label away.
  Labels are undated and a whole run is 31 days long: use a workspace with label_maturity_days: 1.

files:
  log:
    names: ["*.csv*", "*.parquet"]
    columns: [step, type, amount, nameOrig, nameDest, isFraud]

fills:
  - table: transactions
    file: log
    columns:
      transaction_id: &id concat_ws('-', lpad(step::varchar, 3, '0'), nameOrig, nameDest, amount)
      occurred_at: timestamp '2020-01-01' + to_hours(try_cast(step as integer) - 1)
      customer_id: nameOrig
      amount: amount
      kind: type
      payee_id: case when type = 'TRANSFER' then nameDest end
      merchant_id: case when type <> 'TRANSFER' then nameDest end
    values:
      kind: {PAYMENT: purchase, DEBIT: other}
  - table: labels
    file: log
    columns:
      transaction_id: *id
      outcome: isFraud
