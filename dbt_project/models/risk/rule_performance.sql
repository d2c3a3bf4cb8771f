with
    hits as (
        select day, rule, action, hits.is_payment, coalesce(flagged.transaction_id, '') as transaction_id
        from {{ ref("fraudmart", "rule_hits") }} as hits
        left join {{ ref("fraudmart", "flagged_transactions") }} as flagged using (day, transaction_id)
    )

select
    rule,
    count(*) as count_hits,
    {{ ratio("count(*)", "(select count(*) from " ~ ref("fraudmart", "calendar") ~ ")") }} as hits_per_day,
    cast(sum(count_judged) as int) as count_judged,
    {{ ratio("sum(count_judged_fraud)", "sum(count_judged)") }} as precision,
    cast(sum(count_fraud) as int) as count_fraud,
    cast(sum(count_fraud_beyond_model) as int) as count_fraud_beyond_model,
    cast(sum(amount_fraud_beyond_model) as decimal(18, 4)) as amount_fraud_beyond_model,
    cast(sum(count_genuine_beyond_model) as int) as count_genuine_beyond_model,
    {{ steady_sum("cost_beyond_model", places=6) }} as cost_beyond_model,
    action,
    cast(sum(count_hits_beside_model) as int) as count_hits_beside_model,
    cast(sum(count_fraud_beside_model) as int) as count_fraud_beside_model
from hits
join {{ ref("fraudmart", "rule_terms") }} as terms using (day, transaction_id, is_payment)
group by rule, action
