version: 2

models:
  - name: payer_days
    description: >-
      One row per customer and day with operations of their own. It has a column for each daily total of the payer's
      measures.
    config: {meta: {party_column: customer_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, day]}}
    columns:
      - {name: customer_id, description: Who acted.}
      - {name: day, description: The day.}

  - name: payee_days
    description: >-
      One row per receiver and day with attempted transfers to them. It has a column for each daily total of the payee's
      measures.
    config: {meta: {party_column: customer_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, day]}}
    columns:
      - {name: customer_id, description: Who was sent money.}
      - {name: day, description: The day.}

  - name: merchant_days
    description: >-
      One row per merchant and day with transactions. It has a column for each daily total of the merchant's measures.
    config: {meta: {party_column: merchant_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [merchant_id, day]}}
    columns:
      - {name: merchant_id, description: The merchant.}
      - {name: day, description: The day.}

  - name: daily_volumes
    description: One row per day and segment of transactions.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, kind, channel, mcc_group, is_payment]}}
    columns:
      - {name: day, description: The transactions' day.}
      - {name: kind, description: Their kind.}
      - {name: channel, description: "Their channel, or `unknown`."}
      - {name: mcc_group, description: Their MCC group.}
      - {name: is_payment, description: As in the ledger.}
      - {name: count_transactions, description: Their number.}
      - {name: amount, description: Their sum.}
      - {name: count_decisions, description: Those that have a decision.}
      - {name: count_baselines, description: Those that have a baseline_decision.}

  - name: first_seen
    description: One row per customer or payee that has had a transaction.
    config: {meta: {party_column: customer_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id]}}
    columns:
      - {name: customer_id, description: The customer or payee.}
      - {name: day, description: The day of their first transaction on either side.}
      - {name: sample_turn, description: "Which day in every hundred has their sampled morning, by a hash of their id."}

  - name: next_day
    description: One row, unless there are no transactions.
    config: {materialized: view}
    columns:
      - {name: as_of, description: The day after the last transaction.}

  - name: customer_mornings
    description: One row per customer and past morning for which features are kept.
    config: {meta: {party_column: customer_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, day]}}
    columns:
      - {name: customer_id, description: The customer or payee.}
      - {name: day, description: The day whose morning it is.}
      - {name: is_paid, description: A transfer to them was attempted that day.}
      - {name: is_sampled, description: It is their turn in the sample of ordinary days.}
      - name: is_labelled
        description: >-
          A model learns a customer label from this morning. Everyone has a row on the morning after the first undated
          labels.
      - name: needs_all_features
        description: False if they only sent a transfer, for which their network features are enough.

  - name: studied_mornings
    description: The rows of `customer_mornings` with all features, from which the customer model's examples are drawn.
    config: {materialized: view}
    columns:
      - {name: customer_id, description: The customer or payee.}
      - {name: day, description: The day whose morning it is.}
      - {name: is_paid, description: As in `customer_mornings`.}
      - {name: is_labelled, description: The same.}
      - {name: sample_days, description: The number of days that a sampled morning stands for.}
      - {name: draw, description: A repeatable number from 0 to 1 for sampling customers.}

  - name: next_day_customers
    description: Everyone who is known. It is stored so that a query for an earlier day skips it at no cost.
    config: {materialized: table}
    columns:
      - {name: customer_id, description: Empty for the payee of whom nothing is known.}
      - {name: as_of, description: The day after the last transaction.}

  - name: customer_spine
    description: >-
      The rows of the customers' features: those of `customer_mornings`, and everyone on the day after the last
      transaction.
    config: {materialized: view}
    columns:
      - {name: customer_id, description: Empty for the payee of whom nothing is known.}
      - {name: as_of, description: The day that the row is for.}
      - {name: needs_all_features, description: As in `customer_mornings`.}
      - {name: is_paid, description: As in `customer_mornings`. False on the day after the last transaction.}
      - {name: is_sampled, description: The same.}
