select
    transaction_id,
    decision,
    coalesce(baseline_decision, decision) as incumbent_decision,
    baseline_decision is not null as has_baseline,
    _batch
from ({{ input_table("decisions") }}) as source
