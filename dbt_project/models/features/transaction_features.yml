version: 2

models:
  - name: transaction_features
    description: >-
      One row per transaction, from what was known before its moment. Every float column is a feature, and its
      description is the wording of its reason. A `payee_` column that is not listed is that of `customer_features`.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [transaction_id]}}
    columns:
      - {name: size, description: Amount}
      - {name: is_round_amount, description: Round amount}
      - {name: hour_of_day, description: Hour of the day}
      - {name: day_of_week, description: "Day of the week, from Monday as 1"}
      - {name: is_purchase, description: Purchase}
      - {name: is_transfer, description: Transfer}
      - {name: is_cash_withdrawal, description: Cash withdrawal}
      - {name: is_declined, description: Declined}
      - {name: mcc_number, description: Merchant category code}
      - {name: channel_code, description: Channel}
      - {name: category_code, description: Merchant's category}
      - {name: incumbent_verdict, description: Verdict of the existing system}
      - {name: share_of_balance, description: Share of the balance}
      - {name: balance_left, description: Balance left}
      - {name: balance_mismatch, description: Change in balance that the amount does not explain}
      - {name: amount_usual, description: Customer's usual payment}
      - {name: times_usual, description: Amount as a multiple of the customer's usual}
      - {name: times_largest, description: Amount as a multiple of the customer's largest before this week}
      - {name: amount_z_score, description: Standard deviations above the customer's usual amount}
      - {name: week_times_usual, description: This week's average payment as a multiple of the usual}
      - {name: largest_times_usual, description: This week's largest payment as a multiple of the usual}
      - {name: count_last_hour, description: Operations in the last hour of this day}
      - {name: count_today, description: Earlier operations today}
      - {name: count_checks_today, description: Balance checks and service operations today}
      - {name: count_stopped_today, description: Blocks and declines today}
      - {name: amount_today, description: Spending earlier today}
      - {name: amount_in_today, description: Money received earlier today}
      - {name: hours_since_inflow, description: Hours since money came in today}
      - {name: hours_since_previous, description: Hours since the previous operation}
      - {name: count_1d, description: Operations yesterday}
      - {name: count_7d, description: Operations in 7 days}
      - {name: count_30d, description: Operations in 30 days}
      - {name: count_blocked_30d, description: Blocks in 30 days}
      - {name: share_transfers, description: Share of the customer's operations that are transfers}
      - {name: share_night, description: Share of the customer's operations before 6 am}
      - {name: share_new_pairs, description: Share of the customer's operations with someone new}
      - {name: is_new_counterparty, description: Payee or merchant new to the customer}
      - {name: days_since_pair, description: Days since the customer last paid this payee or merchant}
      - {name: payer_count_frauds, description: Frauds reported on the customer in 30 days}
      - {name: payer_hours_since_fraud, description: Hours since fraud was reported on the customer}
      - {name: payee_count_frauds, description: Frauds reported on the payee in 30 days}
      - {name: payee_hours_since_fraud, description: Hours since fraud was reported on the payee}
      - {name: merchant_count_frauds, description: Frauds reported at the merchant in 30 days}
      - {name: merchant_hours_since_fraud, description: Hours since fraud was reported at the merchant}
      - {name: payee_count_cleared, description: Doubted transfers to the payee confirmed genuine in 30 days}
      - {name: merchant_count_7d, description: Merchant's sales in 7 days}
      - {name: merchant_count_30d, description: Merchant's sales in 30 days}
      - {name: times_merchant_usual, description: Amount as a multiple of the merchant's usual}
      - {name: merchant_share_fraud, description: Share of the merchant's sales reported as fraud}
      - {name: merchant_fraud_size, description: Average fraud at the merchant}
      - {name: merchant_fraud_times_usual, description: Merchant's latest fraud as a multiple of its customer's usual}
      - {name: merchant_days_since_clean, description: Days since the merchant's last sale known to be genuine}
      - {name: merchant_days_of_outbreak, description: Days since the merchant's run of fraud began}
      - {name: merchant_count_in_outbreak, description: Frauds at the merchant since its last genuine sale}
      - {name: merchant_outbreak_size, description: Average fraud in the merchant's run of fraud}
      - {name: payee_count_in_today, description: Earlier transfers to the payee today}
      - {name: payee_count_checks_today, description: Payee's balance checks and service operations today}
      - {name: payee_count_stopped_today, description: Blocks and declines around the payee today}
      - {name: payee_amount_in_today, description: Money that the payee received earlier today}
      - {name: payee_amount_out_today, description: Payee's spending earlier today}
      - {name: payee_hours_since_active, description: Hours since the payee's last operation today}
