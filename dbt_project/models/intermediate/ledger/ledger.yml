version: 2

models:
  - name: mcc_codes
    description: One row per merchant category code that the MCC seed places in a group.
    config: {materialized: view}
    columns:
      - {name: code, description: The code as a number.}
      - {name: mcc_group, description: The group of the narrowest range around it.}

  - name: ledger
    description: One row per transaction, in the base currency and with the bank's decision.
    config: {meta: {party_column: customer_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [transaction_id]}}
      - fraudmart.one_currency:
          name: currencies_are_never_added_up
          description: Transactions are in several currencies. Set `base_currency`, and give `rates` for all others.
    columns:
      - {name: day, description: The transaction's day.}
      - {name: transaction_id, description: The transaction.}
      - {name: occurred_at, description: In the workspace's local time.}
      - {name: customer_id, description: Whose transaction it is.}
      - {name: payee_id, description: "The other party of a transfer. For a transfer_in, that is who sent the money."}
      - {name: receiver_id, description: "Who gets the money. It is the payee, or for a transfer_in the customer."}
      - {name: merchant_id, description: The shop or terminal.}
      - {name: pair_code, description: A number that stands for who pays and the payee or merchant who is paid.}
      - {name: account_id, description: The customer's account.}
      - {name: device_id, description: The device that was used.}
      - {name: kind, description: "The kind, after the amount's sign has been taken into account."}
      - {name: channel, description: The bank's own word.}
      - {name: category, description: The merchant's category at the time.}
      - {name: mcc, description: "The transaction's merchant category code, or else the merchant's."}
      - {name: mcc_group, description: One of the twelve letters.}
      - {name: currency, description: The currency in which it was loaded.}
      - {name: rate, description: The rate that converted it. Null for the base currency.}
      - {name: amount, description: In the base currency. Negative for most money that comes in.}
      - {name: balance_before, description: In the base currency.}
      - {name: balance_after, description: In the base currency.}
      - {name: extras, description: "The `extra_columns`, as JSON."}
      - {name: is_declined, description: It failed for another reason than fraud control.}
      - {name: is_payment, description: "A purchase, transfer or cash withdrawal that was not declined."}
      - {name: is_spent, description: A payment that the incumbent did not block.}
      - {name: has_decision, description: The decisions have a row for it.}
      - {name: is_blocked, description: It really was blocked.}
      - {name: is_blocked_by_incumbent, description: "The bank's own system blocked it, or would have."}
      - {name: is_warned_by_incumbent, description: "The bank's own system warned of it, or would have."}
      - {name: has_baseline, description: Its decision has a baseline_decision.}
      - name: days_since_pair
        description: Days since an earlier day on which the same pair dealt. Null if there is none within 60 days.
      - {name: is_first_of_pair, description: The pair's first dealing in 60 days.}

  - name: transfers
    description: >-
      One row per transaction that sends money to somebody, seen from the receiver's side. A transfer between two
      customers may be there twice: as the sender's transfer, and as the receiver's transfer_in. These are its two legs.
    config: {meta: {party_column: receiver_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [transaction_id]}, config: {tags: [self_check]}}
    columns:
      - {name: day, description: The transaction's day.}
      - {name: transaction_id, description: The transaction.}
      - {name: occurred_at, description: In the workspace's local time.}
      - {name: sender_id, description: Who sent the money. Null for a transfer_in that names nobody.}
      - {name: receiver_id, description: Who it was sent to.}
      - {name: amount, description: "In the base currency, and never negative."}
      - {name: has_arrived, description: It was neither declined nor blocked by the incumbent.}
      - {name: is_blocked_by_incumbent, description: "The bank's own system blocked it, or would have."}
      - {name: days_since_pair, description: As in the ledger.}
      - {name: is_first_of_pair, description: As in the ledger.}
      - name: is_second_leg
        description: An earlier row is the other leg of the same transfer, so this one adds no money.

  - name: day_so_far
    description: >-
      One row per transaction and side, payer or receiver, with what that party had done earlier on the same day. A side
      with nothing earlier has no row.
    config: {meta: {party_column: party_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [transaction_id, is_payer]}, config: {tags: [self_check]}}
    columns:
      - {name: day, description: The transaction's day.}
      - {name: transaction_id, description: The transaction.}
      - {name: party_id, description: The customer or the receiver.}
      - {name: is_payer, description: "The row is about the customer who acts, and not about the receiver."}
      - {name: count_out, description: The party's own operations.}
      - {name: count_out_hour, description: Those of the last hour.}
      - {name: count_in, description: Transfers to the party.}
      - {name: count_checks, description: The party's balance checks and service operations.}
      - {name: count_stopped, description: Blocks and declines on either side of the party.}
      - {name: amount_out, description: What the party spent.}
      - {name: amount_in, description: What the party received or deposited.}
      - {name: amount_largest, description: The party's largest payment.}
      - {name: hours_since_out, description: Hours since the party's last operation.}
      - {name: hours_since_in, description: Hours since money last came in.}
