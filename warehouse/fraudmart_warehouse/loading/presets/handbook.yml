# Le Borgne, Siblini, Lebichot and Bontempi: Reproducible Machine Learning for Credit Card Fraud Detection.
# TX_FRAUD_SCENARIO gives the label away, so it is not declared.
advice: "Labels are known 7 days after their transactions: use a workspace with label_maturity_days: 7."

files:
  cards:
    names: ["*transactions*"]
    columns: [TRANSACTION_ID, TX_DATETIME, CUSTOMER_ID, TERMINAL_ID, TX_AMOUNT, TX_FRAUD]

fills:
  - table: transactions
    file: cards
    columns:
      transaction_id: TRANSACTION_ID
      occurred_at: TX_DATETIME
      customer_id: CUSTOMER_ID
      merchant_id: TERMINAL_ID
      amount: TX_AMOUNT
  - table: labels
    file: cards
    columns:
      transaction_id: TRANSACTION_ID
      outcome: TX_FRAUD
      reported_at: try_cast(TX_DATETIME as timestamp) + interval 7 day
