{% set gains = {
    "saving": "incumbent_cost_total - cost_total",
    "genuine_blocks_avoided": "incumbent_blocked_genuine - blocked_genuine",
} %}

with
    days as (
        select *, day as period, day as period_end
        from {{ ref("fraudmart", "policy_days") }}
        where policy != 'incumbent' and day in (select day from {{ ref("fraudmart", "shared_policy_days") }})
    ),

    gains as (
        select * {% for name, gain in gains.items() %}, cast({{ gain }} as double) as {{ name }} {% endfor %}
        from ({{ policy_figures("days") }}) as figures
    ),

    deviations as (
        select
            *
            {% for name in gains %}
                ,
                {{ name }}
                - {{ steady_sum(name, "over (partition by policy)", places=6) }}
                / count(*) over (partition by policy) as {{ name }}_deviation
            {% endfor %}
        from gains
    )

select
    policy,
    min(period) as period,
    max(period) as period_end,
    bool_and(is_mature) as is_mature,
    cast(count(*) as int) as days_covered,
    sum(incumbent_missed_fraud_amount) as incumbent_missed_fraud_amount,
    {{ steady_sum("incumbent_cost_total", places=6) }} as incumbent_cost_total,
    cast(sum(incumbent_blocked_genuine) as bigint) as incumbent_blocked_genuine,
    sum(incumbent_missed_fraud_amount - missed_fraud_amount) as fraud_amount_avoided,
    sum(released_unknown_amount) as released_unknown_amount
    {% for name in gains %}
        ,
        {{ steady_sum(name, places=6) }} as {{ name }}
        -- Student's interval over the days, with a close approximation of its 95% factor.
        {% for bound, sign in {"low": "-", "high": "+"}.items() %}
            ,
            case
                when count(*) >= 7
                then
                    {{ steady_sum(name, places=6) }} {{ sign }} (1.96 + 2.9 / (count(*) - 1))
                    * sqrt({{ steady_sum("power(" ~ name ~ "_deviation, 2)", places=6) }} * count(*) / (count(*) - 1))
            end as {{ name }}_{{ bound }}
        {% endfor %}
    {% endfor %}
from deviations
group by policy
