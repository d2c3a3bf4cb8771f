version: 2

# The measures here are no features themselves. Features are computed from them.
models:
  - name: customer_activity
    description: >-
      One row per row of `customer_features` whose customer did something in the days before, with the sums of what they
      did. It also has a column for each payer's measure of `customer_features`.
    config: {meta: {party_column: customer_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, as_of]}}
    columns:
      - {name: customer_id, description: Whose sums these are}
      - {name: as_of, description: The morning on which they hold}
      - {name: _count_days, description: Days with transactions in the longest window. At zero the row is dropped}
      - name: amount_outflow
        description: Money sent or withdrawn in 14 days
        config: {meta: {measure: {party: payer, take: sum, of: amount, where: is_outflow, days: 14}}}
      - name: amount_quick_outflow
        description: The part of it that left within 3 hours of money coming in
        config:
          meta:
            measure: {party: payer, take: sum, of: amount, where: "is_outflow and is_soon_after_inflow", days: 14}
      - name: earlier_count_operations
        description: Operations from 42 to 15 days before
        config: {meta: {measure: {party: payer, take: count, days: [15, 42]}}}
      - name: earlier_count_tests
        description: Checks and small cash tests from 42 to 15 days before
        config: {meta: {measure: {party: payer, take: count, where: is_test, days: [15, 42]}}}
      - name: earlier_amount_outflow
        description: Money sent or withdrawn from 42 to 15 days before
        config: {meta: {measure: {party: payer, take: sum, of: amount, where: is_outflow, days: [15, 42]}}}

  - name: customer_inflows
    description: >-
      The same rows as `customer_activity`, for what was sent to them. It also has a column for each payee's measure of
      `customer_features`.
    config: {meta: {party_column: customer_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, as_of]}}
    columns:
      - {name: customer_id, description: Whose sums these are}
      - {name: as_of, description: The morning on which they hold}
      - {name: _count_days, description: Days with transactions in the longest window. At zero the row is dropped}
      - name: amount_attempted_in
        description: Money sent to them in 14 days, blocked or not
        config: {meta: {measure: {party: payee, take: sum, of: amount, days: 14}}}
      - name: amount_from_new_payers
        description: The part of it from new payers
        config:
          meta:
            measure: {party: payee, take: sum, of: amount, where: "days_since_pair is null and sender_id is not null", days: 14}
      - name: earlier_count_in
        description: Incoming transfers from 42 to 15 days before
        config: {meta: {measure: {party: payee, take: count, days: [15, 42]}}}
      - name: earlier_count_new_payers
        description: New payers from 42 to 15 days before
        config: {meta: {measure: {party: payee, take: count, where: is_first_of_pair, days: [15, 42]}}}
      - name: earlier_amount_in
        description: Money received from 42 to 15 days before
        config: {meta: {measure: {party: payee, take: sum, of: amount, where: has_arrived, days: [15, 42]}}}

  - name: payer_history
    description: >-
      One row per customer and day on which they act, and per customer on the day after the last transaction: their 30
      days before. It also has a column for each payer's measure of `transaction_features`.
    config: {meta: {party_column: customer_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, as_of]}}
    columns:
      - {name: customer_id, description: Whose sums these are}
      - {name: as_of, description: The morning on which they hold}
      - {name: _count_days, description: Days with transactions in the longest window. At zero the row is dropped}
      - name: last_operation_at
        description: The time of the latest operation
        config: {meta: {measure: {party: payer, take: max, of: occurred_at, days: 30}}}
      - name: count_transfers_30d
        description: Transfers made
        config: {meta: {measure: {party: payer, take: count, where: "kind = 'transfer'", days: 30}}}
      - name: count_night_30d
        description: Operations before 6 am
        config: {meta: {measure: {party: payer, take: count, where: is_night, days: 30}}}
      - name: count_new_pairs_30d
        description: New payees and merchants
        config: {meta: {measure: {party: payer, take: count, where: is_first_of_pair, days: 30}}}
      - name: count_spent
        description: Payments that went through
        config: {meta: {measure: {party: payer, take: count, where: is_spent, days: 30}}}
      - name: count_spent_7d
        description: The same in 7 days
        config: {meta: {measure: {party: payer, take: count, where: is_spent, days: 7}}}
      - name: amount_spent_30d
        description: Spending
        config: {meta: {measure: {party: payer, take: sum, of: amount, where: is_spent, days: 30}}}
      - name: amount_spent_7d
        description: Spending in 7 days
        config: {meta: {measure: {party: payer, take: sum, of: amount, where: is_spent, days: 7}}}
      - name: amount_largest_7d
        description: The largest payment in 7 days
        config: {meta: {measure: {party: payer, take: max, of: amount, where: is_spent, days: 7}}}
      - name: amount_largest_before
        description: The largest payment before those
        config: {meta: {measure: {party: payer, take: max, of: amount, where: is_spent, days: [8, 30]}}}
      - name: sum_log_amount
        description: The sum of the payments' logarithms
        config: {meta: {measure: {party: payer, take: sum, of: log_amount, where: is_spent, days: 30}}}
      - name: sum_log_squared
        description: The sum of their squares
        config:
          meta:
            measure: {party: payer, take: sum, of: "cast(log_amount as decimal(18, 4)) * log_amount", where: is_spent, days: 30}

  - name: merchant_history
    description: >-
      One row per merchant and day with sales, and per merchant on the day after the last transaction: their 30 days
      before. It also has a column for each merchant's measure of `transaction_features`.
    config: {meta: {party_column: merchant_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [merchant_id, as_of]}}
    columns:
      - {name: merchant_id, description: Whose sums these are}
      - {name: as_of, description: The morning on which they hold}
      - {name: _count_days, description: Days with transactions in the longest window. At zero the row is dropped}
      - name: amount_sales
        description: Their amount
        config: {meta: {measure: {party: merchant, take: sum, of: amount, days: 30}}}

  - name: payer_lifetimes
    description: >-
      One row per row of `customer_spine`, and per customer at each month's checkpoint, with the sums of all that they
      had done by then. It also has a column for each payer's measure of `lifetime_features`.
    config: {meta: {party_column: customer_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, as_of]}}
    columns:
      - {name: customer_id, description: Whose sums these are}
      - {name: as_of, description: The morning on which they hold}
      - name: count_purchase_ever
        description: Purchases
        config: {meta: {measure: {party: payer, take: count, where: "kind = 'purchase'"}}}
      - name: count_active_days_ever
        description: Days with an operation
        config: {meta: {measure: {party: payer, take: active_days}}}
      - name: amount_spent_ever
        description: Money spent
        config: {meta: {measure: {party: payer, take: sum, of: amount, where: is_spent}}}
      - name: amount_outflow_ever
        description: The part of it that was sent or withdrawn
        config: {meta: {measure: {party: payer, take: sum, of: amount, where: is_outflow}}}
      - name: amount_deposited_ever
        description: Cash deposited
        config:
          meta:
            measure: {party: payer, take: sum, of: abs(amount), where: "kind = 'cash_deposit' and not is_declined"}
      - name: first_operation_day
        description: The day of the first operation
        config: {meta: {measure: {party: payer, take: days_since_first}}}
      - name: last_operation_day
        description: The day of the latest
        config: {meta: {measure: {party: payer, take: days_since}}}

  - name: payee_lifetimes
    description: >-
      The same for what had been sent to them. It has a column for each payee's measure of `lifetime_features`.
    config: {meta: {party_column: customer_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, as_of]}}
    columns:
      - {name: customer_id, description: Whose sums these are}
      - {name: as_of, description: The morning on which they hold}
