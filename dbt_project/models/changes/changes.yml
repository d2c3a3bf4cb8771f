version: 2

models:
  - name: builds
    description: One row per build of a by_day model, written when it ends. A model's latest row says how current it is.
    columns:
      - {name: build_id, data_type: bigint, description: Counts up from 1 over all models.}
      - {name: model, data_type: string, description: The model that was built.}
      - name: definition
        data_type: string
        description: A hash of the model's SQL and of all that it reads, or `unfinished` while it is being made anew.
      - {name: change_id, data_type: bigint, description: The last change to the inputs that the model reflects.}
      - {name: score_change_id, data_type: bigint, description: The same for scores. It is 0 outside the reporting layer.}
      - {name: first_day, data_type: date, description: The first day that was replaced. Null if none was.}
      - name: next_day
        data_type: date
        description: The day after the last transaction. Null while a model that carries sums forward is being built.

  - name: input_changes
    description: >-
      One row per change to a slice, which is the rows of one batch of an input that take effect on one day. A slice's
      latest row holds. by_day models rebuild from the earliest day that has changed since their last build.
    columns:
      - {name: change_id, data_type: bigint, description: Counts up with each build that finds a change.}
      - {name: input, data_type: string, description: "The input table, such as labels."}
      - {name: feed, data_type: string, description: A hash that tells the loaded table from each table of the team's own.}
      - name: batch
        data_type: bigint
        description: >-
          The load, or the day of arrival in a team's table. 0 is for rows with no known arrival, and -1 for a day that
          must be rebuilt because rows of some other slice are gone.
      - {name: day, data_type: date, description: When the rows take effect. In the year 2700 for those that cannot yet.}
      - {name: transaction_day, data_type: date, description: The day of the transactions that the rows concern.}
      - {name: count_rows, data_type: bigint, description: The rows in the slice. 0 when it is gone.}
      - {name: checksum, data_type: string, description: "Changes with the rows' content. Empty for loaded rows, which never change."}

  - name: late_slices
    description: >-
      The slices of the latest change that only add labels, or a few transactions or decisions, to days that had
      transactions already. A by_day model with a `party_column` answers them by rebuilding the rows of `late_parties` alone.
    config: {materialized: view}
    columns:
      - {name: change_id, description: The latest change.}
      - {name: input, description: "transactions, decisions or labels."}
      - {name: batch, description: As in `input_changes`.}
      - {name: day, description: As in `input_changes`.}
      - {name: transaction_day, description: The transactions' day.}

  - name: late_parties
    description: >-
      The transactions that `late_slices` concern and, unless only a label is new, their customers, payees and
      merchants. It is empty on Spark, which can only replace whole days.
    config: {materialized: table}
    columns:
      - {name: change_id, description: The change whose late slices these are.}
      - {name: party_id, description: "A customer, payee, merchant or transaction."}
      - {name: is_transaction, description: Whether `party_id` is a transaction's id.}
