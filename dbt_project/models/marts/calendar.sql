{% set maturity = var("label_maturity_days") | int %}

with
    days as (
        select day, sum(count_transactions) as count_transactions, sum(count_baselines) as count_baselines
        from {{ ref("fraudmart", "daily_volumes") }}
        group by day
    ),

    bounds as (
        select
            max(day) as last_day,
            min(case when count_baselines > 0 then day end) as first_baseline_day,
            max(case when count_baselines > 0 then day end) as last_baseline_day
        from days
    ),

    feed as (
        select
            {% if var("labels_from", none) %} date '{{ var("labels_from") }}'
            {% else %} min(day)
            {% endif %} as labels_from,
            {% if var("labels_until", none) %} date '{{ var("labels_until") }}'
            {% else %} cast(max(known_at) as date)
            {% endif %} as labels_until,
            count(*) as count_labels
        from {{ ref("fraudmart", "label_history") }}
    )

select
    day,
    cast(count_transactions as bigint) as count_transactions,
    last_day,
    day + {{ maturity }} <= last_day as is_mature,
    coalesce(count_labels > 0 and day between labels_from and labels_until, false) as is_labelled,
    coalesce(day between first_baseline_day and last_baseline_day, false) as has_baselines
from days
cross join bounds
cross join feed
