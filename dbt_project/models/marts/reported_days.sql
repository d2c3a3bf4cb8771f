with
    policy_days as (select * from {{ ref("fraudmart", "policy_days") }}),

    incumbent as (select * from policy_days where policy = 'incumbent')

select
    policy_days.*,
    calendar.last_day,
    calendar.is_labelled,
    {% for name in [
        "turnover",
        "count_approved",
        "missed_fraud_amount",
        "blocked_fraud",
        "blocked_genuine",
        "blocked_unreachable",
    ] %}
        incumbent.{{ name }} as incumbent_{{ name }}{{ "," if not loop.last }}
    {% endfor %}
from policy_days
join incumbent using (day, kind, channel, mcc_group)
join {{ ref("fraudmart", "calendar") }} as calendar using (day)
left join {{ ref("fraudmart", "scored_days") }} as scored using (day)
where
    case
        policy_days.policy
        when 'incumbent'
        then true
        when 'actual'
        then calendar.has_baselines
        when 'hybrid'
        then scored.has_hybrid_policy
        when 'model'
        then scored.has_model_policy
    end
