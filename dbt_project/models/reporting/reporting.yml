version: 2

models:
  - name: flagged_transactions
    description: >-
      One row per transaction that any policy blocked or that is not genuine. Reports read these few rows and daily
      sums, never all transactions.
    config: {materialized: by_day, meta: {changed_from: transaction_day}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [transaction_id]}}
    columns:
      - {name: transaction_id, description: The transaction.}
      - {name: amount, description: In the base currency.}
      - {name: day, description: The transaction's day.}
      - {name: kind, description: Its kind.}
      - {name: channel, description: "Its channel, or `unknown`."}
      - {name: mcc_group, description: Its MCC group.}
      - {name: is_payment, description: As in the ledger.}
      - name: outcome
        description: By the latest report. Without one, a real block is unreachable and anything else genuine.
      - {name: is_reported, description: There is a report.}
      - {name: is_blocked_by_incumbent, description: "The bank's own system blocked it, or would have."}
      - {name: is_blocked_by_actual, description: It really was blocked.}
      - name: is_blocked_by_hybrid
        description: The hybrid policy's verdict. On an unscored day it is the incumbent's.
      - {name: is_blocked_by_model, description: The model policy's verdict. On an unscored day it is the incumbent's.}
      - {name: is_blocked_by_score, description: "The same without confirmed drops, the watchlist and rules."}
      - {name: score, description: The champion's score.}
      - {name: model_version, description: That champion.}
      - {name: payee_drop_score, description: The receiver's drop score.}
      - {name: drop_model_version, description: The model that gave it.}
      - {name: challenger_score, description: The challenger's score.}
      - {name: challenger_version, description: That challenger.}
      - {name: challenger_drop_score, description: The drop challenger's score.}
      - {name: challenger_drop_version, description: That challenger.}
      - {name: payee_customer_score, description: The customer model's score of the receiver.}
      - {name: customer_model_version, description: That model.}
      - {name: challenger_customer_score, description: The customer challenger's score.}
      - {name: challenger_customer_version, description: That challenger.}

  - name: outcome_days
    description: >-
      One row per day and group of transactions that agree in their segment, their outcome and every policy's verdict.
    config: {materialized: by_day, meta: {changed_from: transaction_day}}
    columns:
      - {name: day, description: The transaction's day.}
      - {name: kind, description: Its kind.}
      - {name: channel, description: "Its channel, or `unknown`."}
      - {name: mcc_group, description: Its MCC group.}
      - {name: is_payment, description: As in the ledger.}
      - name: outcome
        description: By the latest report. Without one, a real block is unreachable and anything else genuine.
      - {name: is_reported, description: There is a report.}
      - {name: is_blocked_by_incumbent, description: "The bank's own system blocked it, or would have."}
      - {name: is_blocked_by_actual, description: It really was blocked.}
      - name: is_blocked_by_hybrid
        description: The hybrid policy's verdict. On an unscored day it is the incumbent's.
      - {name: is_blocked_by_model, description: The model policy's verdict. On an unscored day it is the incumbent's.}
      - {name: count_transactions, description: The transactions in the group.}
      - {name: amount, description: Their sum.}

  - name: score_bins
    description: One row per day, model and bin of score.
    config: {materialized: by_day}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, model_version, bin]}}
    columns:
      - {name: day, description: The transactions' day.}
      - {name: model_version, description: The model that scored them.}
      - {name: bin, description: "The score's log odds times ten, rounded down."}
      - {name: count_scored, description: The transactions in the bin.}
      - {name: sum_scores, description: The sum of their scores.}

  - name: judged_bins
    description: The rows of `score_bins` on covered days, without the transactions of unknown outcome.
    columns:
      - {name: day, description: The transactions' day.}
      - {name: model_version, description: The model that scored them.}
      - {name: bin, description: As in score_bins.}
      - {name: count_judged, description: The transactions of known outcome.}
      - {name: count_fraud, description: The frauds among them.}
      - {name: sum_scores, description: The sum of their scores.}
      - {name: is_mature, description: The day is label_maturity_days old.}
      - {name: last_day, description: The last day with transactions.}

  - name: champions
    description: One row per target with a champion.
    columns:
      - {name: target, description: What the model scores.}
      - {name: model_version, description: The champion.}

  - name: challenger_results
    description: One row per model that scored mature days side by side with the present champion.
    columns:
      - {name: champion_version, description: The champion.}
      - {name: challenger_version, description: The other model.}
      - {name: count_days, description: The mature days that both scored.}
      - {name: count_fraud, description: The frauds on those days.}
      - {name: champion_average_precision, description: The champion's result on them.}
      - {name: challenger_average_precision, description: The other model's.}

  - name: rule_terms
    description: >-
      What a rule's hit on a transaction adds to each of the rule's figures. `risk.rule_performance` and `rules test`
      sum these.

  - name: customer_standing
    description: One row per customer with a score for the coming day, a finding or a watchlist entry.

  - name: alert_verdicts
    description: One row per alert, with the latest label on its subject and its review.

  - name: party_transactions
    description: One row per transaction and party, as that party sees it. A transfer with two legs is there once.

  - name: ring_money
    description: >-
      One row per member of the latest rings, with the money that they moved in the last `ring_days`. It is stored, since
      finding it takes a search of those days' transactions.
    config: {materialized: table}
    columns:
      - {name: customer_id, description: The member.}
      - {name: day, description: The last scored day.}
      - {name: first_active_day, description: As in `risk.ring_members`.}
      - {name: last_active_day, description: The same.}
      - {name: amount_in, description: The same.}
      - {name: amount_out, description: The same.}
      - {name: amount_from_members, description: The same.}
      - {name: amount_to_members, description: The same.}

  - name: shared_policy_days
    description: >-
      The rows of `policy_days` on which policies are compared: the latest 90 mature, covered days among those on which
      most of them are reported.

  - name: arrival_curve
    description: One row per delay, with the share of fraud that is reported by then. `risk.label_arrival` shows it.

  - name: awaited_fraud
    description: >-
      One row per covered day and policy, with the missed fraud that is still to be reported, the variance of fraud for
      each unit of its mean, and the reported fraud from which both were estimated.
