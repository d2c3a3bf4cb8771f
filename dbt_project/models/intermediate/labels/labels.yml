version: 2

models:
  - name: label_history
    description: One row per report on a transaction that has arrived, with the time during which it held.
    config: {meta: {changed_from: transaction_day, party_column: transaction_id}}
    data_tests:
      - fraudmart.holds:
          name: reports_follow_their_transactions
          description: A report holds only after its transaction.
          arguments: {condition: "known_at >= occurred_at and replaced_at >= known_at"}
    columns:
      - {name: day, description: The transaction's day.}
      - {name: transaction_id, description: The transaction.}
      - {name: occurred_at, description: The transaction's time.}
      - {name: payer_id, description: Whose money it was.}
      - {name: receiver_id, description: Who it was sent to.}
      - {name: merchant_id, description: Where it was spent.}
      - {name: amount, description: In the base currency.}
      - {name: is_blocked, description: It really was blocked.}
      - {name: is_challenged, description: The incumbent blocked or warned.}
      - {name: outcome, description: "fraud, genuine or unreachable."}
      - {name: source, description: feed or review.}
      - {name: is_dated, description: The report came with its own date.}
      - name: is_later_cleared
        description: A later report says genuine. No feature may depend on this, since it tells the future.
      - {name: known_at, description: From when the report holds.}
      - name: replaced_at
        description: >-
          Until when. It is in the year 2700 for the latest, and equals known_at for an `unreachable` that is ignored.

  - name: fraud_ratios
    description: One row per report of fraud at a merchant, where the customer has a usual amount.
    config: {meta: {day_column: known_day}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [transaction_id, known_at]}}
    columns:
      - {name: transaction_id, description: The transaction.}
      - {name: known_at, description: When it was reported.}
      - {name: known_day, description: The day of that.}
      - {name: times_usual, description: Its amount as a multiple of the customer's usual.}

  - name: reports_by_party
    description: One row per report that features use, and party that it concerns.
    config: {materialized: view}
    columns:
      - {name: role, description: "payer, payee or merchant."}
      - {name: party_id, description: That party.}
      - {name: outcome, description: "fraud, or genuine for a payee whose transfer was doubted."}
      - {name: amount, description: The transaction's amount.}
      - {name: is_later_cleared, description: As in label_history.}
      - name: time_and_ratio
        description: For a fraud, known_at in microseconds times 1,000, plus ten times its times_usual.
      - {name: known_at, description: From when the report counts.}
      - {name: expires_at, description: When it is replaced or 30 days old.}

  - name: reports_so_far
    description: >-
      One row per transaction whose payer, payee or merchant had a standing report of the last 30 days at its moment.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [transaction_id]}}
    columns:
      - {name: day, description: The transaction's day.}
      - {name: transaction_id, description: The transaction.}
      - {name: payer_count_fraud, description: Frauds reported on the payer.}
      - name: payer_last_fraud_micros
        description: When the latest of them was reported, in microseconds since 1970.
      - {name: payee_count_fraud, description: Frauds reported on the payee.}
      - name: payee_last_fraud_micros
        description: When the latest of them was reported, in microseconds since 1970.
      - {name: merchant_count_fraud, description: Frauds reported on the merchant.}
      - name: merchant_last_fraud_micros
        description: When the latest of them was reported, in microseconds since 1970.
      - {name: merchant_amount_fraud, description: The sum of the merchant's frauds.}
      - {name: merchant_last_fraud_ratio, description: The latest of them as a multiple of its customer's usual.}
      - {name: payee_count_genuine, description: Doubted transfers to the payee that were confirmed genuine.}

  - name: merchant_outbreaks
    description: One row per merchant and day with a standing report of fraud, about the fraud since its last clean day.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [merchant_id, day]}}
    columns:
      - {name: merchant_id, description: The merchant.}
      - {name: day, description: The morning on which this was known.}
      - {name: last_clean_day, description: The latest day with a sale that is known to be genuine.}
      - {name: first_run_day, description: The first day with fraud after it.}
      - {name: count_in_run, description: The frauds since then.}
      - {name: count_unexplained, description: Those on cards with no fraud reported elsewhere within two weeks.}
      - {name: amount_in_run, description: Their sum.}

  - name: customer_reports
    description: >-
      One row per row of `customer_spine` with reports on transfers to or from the customer. Counts and days are of the
      last 60 days.
    config: {meta: {day_column: as_of}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, as_of]}}
    columns:
      - {name: customer_id, description: The customer.}
      - {name: as_of, description: The morning on which this was known.}
      - {name: count_fraud, description: Transfers to them that were reported as fraud.}
      - {name: count_genuine, description: Doubted transfers to them that were confirmed genuine.}
      - {name: count_unreachable, description: Transfers to them whose payer could not be reached.}
      - {name: count_fraud_sent, description: Their own transfers that were reported as fraud.}
      - {name: count_fraud_3d, description: Fraud reports of the last 3 days on transfers to them.}
      - {name: first_fraud_day, description: The day of the first fraud report on a transfer to them.}
      - {name: last_fraud_day, description: The day of the latest.}
      - {name: last_genuine_day, description: The day of the latest confirmation.}
      - {name: last_fraud_sent_day, description: The day of the latest fraud report on a transfer of their own.}
      - {name: is_reported_payee, description: A fraud report of any age stands on a transfer to them.}

  - name: customer_findings
    description: One row per customer label, in whole days.
    config: {materialized: view}
    columns:
      - {name: customer_id, description: The customer.}
      - {name: is_drop, description: What was found.}
      - name: is_listed
        description: >-
          It is one of the undated labels of the first load, which count as known at the end of the history loaded by
          then.
      - {name: known_day, description: It holds from the morning after this day.}
      - {name: until_day, description: The last morning on which it holds.}
      - name: study_day
        description: >-
          The morning whose features a model learns it from. That is the last one before it was known, or for a listed
          label the first one after, when the rest of the list describes the customer's neighbours.
