{# Far enough back that their fraud has had time to be reported. #}
{% set drop_days = [30, label_maturity_days() + 15] | max %}

with
    now as (select max(last_day) as last_day from {{ ref("fraudmart", "calendar") }}),

    frauds as (
        select receiver_id as customer_id, min(day) as fraud_day
        from {{ ref("fraudmart", "label_history") }}
        where receiver_id is not null and outcome = 'fraud' and replaced_at = timestamp '2700-01-01'
        group by receiver_id
    ),

    -- Recent drops on the morning of their first fraud, and the last week's other payees.
    payees as (
        select customer_id, fraud_day is not null as is_drop, coalesce(fraud_day, max(day)) as as_of
        from {{ ref("fraudmart", "payee_days") }} as payee_days
        left join frauds using (customer_id)
        where
            day > (select last_day - {{ drop_days }} from now)
            and (fraud_day is not null or day > (select last_day - 7 from now))
            and exists (select 1 from frauds)
        group by customer_id, fraud_day
    ),

    profiles as (
        select
            is_drop,
            count(*) as count_payees
            {% for group in mcc_groups() %}
                ,
                {{ ratio("coalesce(sum(amount_" ~ group ~ "), 0)", "count(*)") }} as mean_{{ group }},
                avg(case when amount_{{ group }} > 0 then 100 else 0 end) as active_{{ group }}
            {% endfor %}
        from payees
        left join {{ ref("fraudmart", "customer_activity") }} as activity using (customer_id, as_of)
        group by is_drop
    )

{% for group in mcc_groups() %}
    select
        '{{ group | upper }}' as mcc_group,
        is_drop,
        count_payees,
        mean_{{ group }} as mean_amount,
        cast(active_{{ group }} as double) as spent_any_pct
    from profiles {{ "union all" if not loop.last }}
{% endfor %}
