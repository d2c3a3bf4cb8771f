with
    merchants as (
        select merchant_id, name as merchant_name
        from {{ ref("fraudmart", "stg_merchants") }}
        where replaced_at = timestamp '2700-01-01'
    )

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
    merchant_name,
    amount,
    model_version
from {{ ref("fraudmart", "ml_alerts") }} as alerts
left join merchants using (merchant_id)
