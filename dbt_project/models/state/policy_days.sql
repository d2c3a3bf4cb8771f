{{ config(meta={"changed_from": "transaction_day"}) }}

with
    policies as (select policy from (values ('incumbent'), ('actual'), ('hybrid'), ('model')) as t(policy)),

    verdicts as (
        select
            *,
            case
                policy
                {% for policy in ["incumbent", "actual", "hybrid", "model"] %}
                    when '{{ policy }}' then is_blocked_by_{{ policy }}
                {% endfor %}
            end as is_blocked,
            is_payment and outcome = 'fraud' as is_loss
        from {{ ref("fraudmart", "cases") }}
        cross join policies
        where {{ in_days() }}
    ),

    sums as (
        select
            day,
            policy,
            kind,
            channel,
            mcc_group,
            {% for outcome in ["fraud", "genuine", "unreachable"] %}
                {{ count_where("is_blocked and outcome = '" ~ outcome ~ "'") }} as blocked_{{ outcome }},
            {% endfor %}
            {{ count_where("is_blocked and is_payment") }} as count_blocked,
            {{ amount_where("is_blocked and is_payment") }} as amount_blocked,
            {{ amount_where("is_loss and not is_blocked") }} as missed_fraud_amount,
            {{ amount_where("is_payment and is_blocked_by_actual and outcome = 'unreachable' and not is_blocked") }}
            as released_unknown_amount
        from verdicts
        group by all
    ),

    volumes as (select * from {{ ref("fraudmart", "daily_volumes") }} cross join policies where {{ in_days() }})

select
    day,
    policy,
    kind,
    channel,
    mcc_group,
    count_payments,
    count_payments - coalesce(count_blocked, 0) as count_approved,
    amount_payments - coalesce(amount_blocked, 0) as turnover,
    {% for name in ["missed_fraud_amount", "released_unknown_amount", "blocked_fraud", "blocked_genuine", "blocked_unreachable"] %}
        coalesce({{ name }}, 0) as {{ name }}{{ "," if not loop.last }}
    {% endfor %}
from volumes
left join sums using (day, policy, kind, channel, mcc_group)
