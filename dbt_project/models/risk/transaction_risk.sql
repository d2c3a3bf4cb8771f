select
    transaction_id,
    occurred_at,
    customer_id,
    payee_id,
    amount,
    score,
    payee_drop_score,
    model_version,
    drop_model_version,
    is_blocked_by_model,
    is_blocked_by_hybrid,
    day
from {{ ref("fraudmart", "transaction_scores") }}
