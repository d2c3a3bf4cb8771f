select
    policy,
    model_version,
    model_version in (select model_version from {{ ref("fraudmart", "champions") }}) as is_champion,
    threshold,
    is_operating_point,
    count_blocks / count_days as blocks_per_day,
    blocked_fraud,
    blocked_genuine,
    missed_fraud_amount,
    10000 * {{ ratio("missed_fraud_amount", "amount_payments - amount_blocked") }} as fbp,
    100 * {{ ratio("blocked_genuine", "count_blocks") }} as fpr_pct,
    100 * (1 - {{ ratio("count_blocks", "count_payments") }}) as approval_rate_pct,
    100 * {{ ratio("greatest(amount_fraud - missed_fraud_amount, 0)", "amount_fraud") }} as fraud_value_caught_pct,
    blocked_genuine / count_days as genuine_blocks_per_day,
    incumbent_blocked_genuine,
    incumbent_missed_fraud_amount,
    100
    * {{ ratio("amount_fraud - incumbent_missed_fraud_amount", "amount_fraud") }} as incumbent_fraud_value_caught_pct,
    incumbent_blocked_genuine / count_days as incumbent_genuine_blocks_per_day
from {{ ref("fraudmart", "tradeoffs") }}
