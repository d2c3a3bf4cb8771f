version: 2

# Python fills these tables. The column types here create them, and `depends_on` in each model shows what Python reads.
models:
  - name: models
    description: One row per trained model.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [model_version]}}
    columns:
      - {name: model_version, data_type: string}
      - {name: target, data_type: string, description: "transaction, drop or customer."}
      - {name: as_of, data_type: date, description: It learnt from what was known before this day began.}
      - {name: method, data_type: string}
      - {name: sampler, data_type: string}
      - {name: is_anomaly, data_type: boolean, description: "Trained without labels: its score is a rank, not a probability."}
      - {name: label_source, data_type: string, description: "labels, customer_labels, known_drops or none."}
      - {name: meaning, data_type: string, description: Names the features' definitions at training. The model scores only while they hold.}
      - {name: card, data_type: string, description: "JSON: features, calibration, policy, training window and validation metrics."}
      - {name: format, data_type: string, description: "How `payload` is stored."}
      - {name: payload, data_type: binary}
      - {name: onnx, data_type: binary, description: "The checked ONNX form, where there is one."}
      - {name: reference, data_type: binary, description: "Feature rows and their scores, checked on every load."}
      - {name: trained_at, data_type: timestamp}

  - name: model_events
    description: One row per change of champion. The latest for a target holds.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [sequence]}}
    columns:
      - {name: sequence, data_type: bigint}
      - {name: target, data_type: string}
      - {name: model_version, data_type: string}
      - {name: action, data_type: string, description: promote or rollback.}
      - {name: reason, data_type: string}
      - {name: happened_at, data_type: timestamp}

  - name: transaction_scores
    description: One row per scored transaction, as it was when scored.
    config: {meta: {day_column: day}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [transaction_id]}}
    columns:
      - {name: transaction_id, data_type: string}
      - {name: occurred_at, data_type: timestamp}
      - {name: customer_id, data_type: string}
      - {name: payee_id, data_type: string}
      - {name: receiver_id, data_type: string, description: "Whose drop score it got: the payee's, or for a transfer_in the customer's."}
      - {name: amount, data_type: "decimal(18, 4)"}
      - {name: score, data_type: double}
      - {name: payee_drop_score, data_type: double}
      - {name: is_blocked_by_model, data_type: boolean, description: Null keeps the incumbent's decision.}
      - {name: is_blocked_by_hybrid, data_type: boolean, description: Null keeps the incumbent's decision.}
      - {name: decided_by, data_type: string, description: What gave both verdicts in place of the scores.}
      - {name: is_blocked_by_score, data_type: boolean, description: "Where something else decided, the model's own verdict."}
      - {name: is_payee_confirmed, data_type: boolean, description: The receiver was a confirmed drop. The scores are still the models' own.}
      - {name: model_version, data_type: string}
      - {name: drop_model_version, data_type: string}
      - {name: challenger_score, data_type: double}
      - {name: challenger_version, data_type: string}
      - {name: challenger_drop_score, data_type: double}
      - {name: challenger_drop_version, data_type: string}
      - {name: payee_customer_score, data_type: double, description: The customer model's score of the receiver.}
      - {name: customer_model_version, data_type: string}
      - {name: challenger_customer_score, data_type: double}
      - {name: challenger_customer_version, data_type: string}
      - name: input_fingerprint
        data_type: int
        description: A hash of the transaction and its decision. When the ledger's differs, the day is scored again.
      - {name: queue_day, data_type: date, description: "The day whose review queue it competed for: its own, or for a late row the next new one."}
      - {name: day, data_type: date}

  - name: drop_scores
    description: One row per customer and day for which scores were needed.
    config: {meta: {day_column: as_of}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [as_of, customer_id]}}
    columns:
      - {name: customer_id, data_type: string, description: Empty for the payee of whom nothing is known.}
      - {name: score, data_type: double}
      - {name: model_version, data_type: string}
      - {name: challenger_score, data_type: double}
      - {name: challenger_version, data_type: string}
      - {name: customer_score, data_type: double, description: From the customer model. The other score is the drop model's.}
      - {name: customer_model_version, data_type: string}
      - {name: challenger_customer_score, data_type: double}
      - {name: challenger_customer_version, data_type: string}
      - {name: as_of, data_type: date}

  - name: ml_alerts
    description: One row per place in a day's review queue.
    config: {alias: alerts, meta: {day_column: alert_date}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [alert_date, rank]}}
    columns:
      - {name: rank, data_type: int}
      - {name: entity_type, data_type: string}
      - {name: entity_id, data_type: string}
      - {name: customer_id, data_type: string}
      - {name: merchant_id, data_type: string}
      - {name: amount, data_type: "decimal(18, 4)"}
      - {name: score, data_type: double}
      - {name: reasons, data_type: string}
      - {name: rules, data_type: string}
      - {name: model_version, data_type: string}
      - {name: payee_id, data_type: string}
      - {name: cause, data_type: string, description: What put it in the queue.}
      - {name: amount_at_stake, data_type: double}
      - {name: inputs, data_type: string, description: "JSON: the values that it was raised on and their effects, by the model's features."}
      - {name: alert_date, data_type: date}

  - name: ml_ring_members
    description: One row per scored day and member of a ring, as found at the end of that day.
    config: {alias: ring_members, meta: {day_column: day}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, customer_id]}}
    columns:
      - {name: ring_id, data_type: string}
      - {name: customer_id, data_type: string}
      - {name: role, data_type: string}
      - {name: evidence, data_type: string, description: "Why they are a member, in words."}
      - {name: day, data_type: date}

  - name: scored_days
    description: One row per day whose scoring is complete. It is written last.
    config: {meta: {day_column: day}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day]}}
    columns:
      - {name: change_id, data_type: bigint, description: The last change to the inputs that had been built by then.}
      - {name: score_change_id, data_type: bigint, description: The last change to the day's scores that was completed.}
      - {name: has_model_policy, data_type: boolean}
      - {name: has_hybrid_policy, data_type: boolean}
      - {name: day, data_type: date}

  - name: tradeoffs
    description: One row per model and candidate threshold, measured on validation days.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [model_version, threshold]}}
    columns:
      - {name: model_version, data_type: string}
      - {name: policy, data_type: string}
      - {name: threshold, data_type: double}
      - {name: is_operating_point, data_type: boolean}
      - {name: count_days, data_type: bigint}
      - {name: count_payments, data_type: double}
      - {name: amount_payments, data_type: double}
      - {name: count_blocks, data_type: double}
      - {name: blocked_fraud, data_type: double}
      - {name: blocked_genuine, data_type: double}
      - {name: amount_blocked, data_type: double}
      - {name: amount_fraud, data_type: double}
      - {name: missed_fraud_amount, data_type: double}
      - {name: incumbent_blocked_genuine, data_type: double}
      - {name: incumbent_missed_fraud_amount, data_type: double}

  - name: training_bins
    description: One row per model, feature and bin, with its share of the training rows.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [model_version, feature, bin]}}
    columns:
      - {name: model_version, data_type: string}
      - {name: feature, data_type: string}
      - {name: bin, data_type: int}
      - {name: share, data_type: double}

  - name: observed_bins
    description: One row per scored day, model, feature and bin, counted on a sample of the day.
    config: {meta: {day_column: day}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, model_version, feature, bin]}}
    columns:
      - {name: model_version, data_type: string}
      - {name: feature, data_type: string}
      - {name: bin, data_type: int}
      - {name: count_rows, data_type: bigint}
      - {name: day, data_type: date}

  - name: ml_runs
    description: One row per step of a daily run, and one for its end.
    config: {alias: runs}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [run_id, position]}}
    columns:
      - {name: run_id, data_type: bigint}
      - {name: position, data_type: int}
      - {name: step, data_type: string}
      - {name: started_at, data_type: timestamp, description: "UTC, by the wall clock."}
      - {name: seconds, data_type: double}
      - {name: count_rows, data_type: bigint}
      - {name: outcome, data_type: string}
      - {name: message, data_type: string}

  - name: comparisons
    description: One row per `compare` on the workspace, model and sampler.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [comparison_id, model, sampler]}}
    columns:
      - {name: comparison_id, data_type: bigint}
      - {name: target, data_type: string}
      - {name: as_of, data_type: date}
      - {name: model, data_type: string}
      - {name: sampler, data_type: string}
      - {name: average_precision, data_type: double}
      - {name: roc_auc, data_type: double}
      - {name: figures, data_type: string, description: The whole leaderboard row as JSON.}

  - name: score_changes
    description: >-
      One row per day each time that its scores are about to change. Reports and publishing redo the days listed here.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [score_change_id, day]}}
    columns:
      - {name: score_change_id, data_type: bigint, description: Counts up. The days that change together share one.}
      - {name: day, data_type: date, description: The day.}
      - name: reason
        data_type: string
        description: >-
          `new` for a first scoring, `late_rows`, `rescore` on request, `repair` after a change to the inputs, or `withdrawal` where no model can repair.
      - {name: model_version, data_type: string, description: The transaction model that scores the day.}
      - {name: drop_model_version, data_type: string, description: The drop model.}
      - {name: challenger_version, data_type: string, description: The transaction model's challenger.}
      - {name: challenger_drop_version, data_type: string, description: The drop model's challenger.}
      - {name: customer_model_version, data_type: string, description: The customer model.}
      - {name: challenger_customer_version, data_type: string, description: Its challenger.}
      - name: has_lost_rows
        data_type: boolean
        description: Scored transactions of the day are gone, so the next ones to arrive are taken as their correction.
      - {name: happened_at, data_type: timestamp, description: "UTC, by the wall clock."}

  - name: replaced_transaction_scores
    description: The rows of `transaction_scores` that a repair or a rescore changed or removed.
    config: {meta: {day_column: day}}
    columns:
      - {name: score_change_id, description: The change that replaced the row. The other columns are as they were.}

  - name: replaced_drop_scores
    description: The same for `drop_scores`.
    config: {meta: {day_column: as_of}}
    columns:
      - {name: score_change_id, description: The change that replaced the row. The other columns are as they were.}

  - name: replaced_alerts
    description: The same for `alerts`.
    config: {meta: {day_column: alert_date}}
    columns:
      - {name: score_change_id, description: The change that replaced the row. The other columns are as they were.}
