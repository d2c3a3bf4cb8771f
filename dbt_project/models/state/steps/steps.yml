version: 2

# Steps are inlined into the tables that read them, whose data tests cover them.
models:
  - name: priced_transactions
    description: One row per transaction, in the base currency, with its MCC group and the bank's decision.

  - name: pair_gaps
    description: One row per customer, payee or merchant, and day, with the days since they last dealt, up to 60.

  - name: day_so_far
    description: One row per transaction and party to it, with what that party had done earlier on the same day.
