select
    alert_date,
    entity_type,
    entity_id,
    rank,
    score,
    reasons,
    rules,
    customer_id,
    merchant_id,
    amount,
    model_version
from {{ ref("fraudmart", "ml_alerts") }}
