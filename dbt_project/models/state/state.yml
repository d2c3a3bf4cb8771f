version: 2

models:
  - name: builds
    description: One row per build of a by_day model, written last. The latest says how current the model is.
    data_tests:
      - fraudmart.holds: {name: builds_name_their_model, arguments: {condition: model is not null and change_id >= 0}}
    columns:
      - {name: sequence, data_type: bigint}
      - {name: model, data_type: string}
      - {name: lineage, data_type: string, description: "A hash of the model's SQL, the settings and all that it reads."}
      - {name: change_id, data_type: bigint, description: The last change to the inputs that it reflects.}
      - {name: first_day, data_type: date, description: The first day that was replaced.}
      - {name: frontier, data_type: date, description: The day after the last transaction.}
      - {name: compiled_sql, data_type: string, description: "Kept with a whole rebuild, so that scoring can redo days."}

  - name: input_changes
    description: >-
      One row per change to a slice of an input: a batch's rows that take effect on one day. The latest row of a slice
      holds. by_day models rebuild from the earliest day changed since their last build.
    data_tests:
      - fraudmart.holds:
          name: changes_are_dated
          description: A change never precedes its transaction.
          arguments: {condition: "day is not null and transaction_day <= day"}
    columns:
      - {name: day, description: When the rows take effect. In the year 2700 for those that cannot yet}
      - {name: transaction_day, description: The day of the transactions that they concern}
      - {name: batch, description: -1 for the count of a whole day's transactions}

  - name: ledger
    description: >-
      One row per transaction: priced, with the bank's decision and what its parties had done earlier that day.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [transaction_id]}}
      - fraudmart.one_currency:
          name: currencies_are_never_added_up
          description: Transactions are in several currencies. Set `base_currency`, and give `rates` for all others.
    columns:
      - {name: is_payment, description: "A purchase, transfer or cash withdrawal that was not declined"}
      - {name: is_spent, description: A payment that the incumbent did not block}
      - {name: is_first_of_pair, description: The customer's first dealing with this payee or merchant in 60 days}

  - name: payer_days
    description: One row per customer and day with operations of their own.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, day]}}

  - name: payee_days
    description: One row per payee and day with attempted transfers to them.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, day]}}

  - name: merchant_days
    description: One row per merchant and day with transactions.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [merchant_id, day]}}

  - name: first_seen
    description: One row per customer or payee, on the day they first appear.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id]}}

  - name: label_history
    description: One row per report on a transaction that has arrived, with the time during which it held.
    data_tests:
      - fraudmart.holds:
          name: reports_follow_their_transactions
          description: A report holds only after its transaction.
          arguments: {condition: "known_at >= occurred_at and replaced_at >= known_at"}
    columns:
      - {name: day, description: The transaction's day}
      - {name: is_challenged, description: The incumbent blocked or warned}
      - {name: replaced_at, description: In the year 2700 for the latest report}

  - name: daily_volumes
    description: One row per day, kind, channel and MCC group.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, kind, channel, mcc_group]}}

  - name: cases
    description: >-
      One row per transaction that any policy blocked or that is not genuine, with its latest outcome. Reports read
      these few rows and daily sums, never all transactions.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [transaction_id]}}

  - name: policy_days
    description: >-
      One row per day, policy, kind, channel and MCC group. A what-if equals the incumbent on days that are not
      scored.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, policy, kind, channel, mcc_group]}}

  - name: score_bins
    description: One row per day, model and bin of score.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, model_version, bin]}}

  - name: rule_hits
    description: One row per transaction and rule whose condition it meets.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [transaction_id, rule]}}

  - name: feed_days
    description: One row per day and measure of a feed's health.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, feed, kind, measure]}}
