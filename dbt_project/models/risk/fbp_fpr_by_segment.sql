with days as (select *, {{ first_of("month") }} as period from {{ ref("fraudmart", "reported_days") }})

{% for dimension in ["kind", "channel", "mcc_group"] %}
    select
        period,
        policy,
        '{{ dimension }}' as dimension,
        {{ dimension }} as segment,
        {{ policy_figures("last_day(period)") }}
    from days
    group by period, policy, {{ dimension }} {{ "union all" if not loop.last }}
{% endfor %}
