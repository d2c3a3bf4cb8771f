version: 2

# Steps are inlined into the tables that read them, whose data tests cover them.
models:
  - name: tomorrow
    description: The day after the last transaction, if it is among the days being built.

  - name: customer_spine
    description: One row per customer and day that needs features.

  - name: customer_activity
    description: One row per spine row with operations in the 14 days before.

  - name: customer_habits
    description: >-
      One row per spine row with operations in the 42 days before, for comparing the last 14 with the rest.

  - name: customer_inflows
    description: One row per spine row with incoming transfers in the 42 days before.

  - name: customer_reports
    description: >-
      One row per spine row with reports on incoming transfers, made in the 60 days before and still standing.

  - name: drop_links
    description: One row per spine row that is a known drop or is linked to one.

  - name: payer_history
    description: One row per customer and active day with operations in the 30 days before.

  - name: merchant_history
    description: One row per merchant and active day with sales in the 30 days before.

  - name: merchant_outbreaks
    description: One row per merchant with fraud and active day, on the run of fraud since its last clean day.

  - name: reports_so_far
    description: One row per transaction whose payer, payee or merchant had reports standing at its moment.

  - name: fraud_ratios
    description: One row per recent fraud report at a merchant, with its amount against its customer's usual.
