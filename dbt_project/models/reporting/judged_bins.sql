with
    flagged as ({{ by_scorer(ref("fraudmart", "flagged_transactions"), "day, outcome") }}),

    outcomes as (
        select
            day,
            model_version,
            bin,
            {{ count_where("outcome = 'fraud'") }} as count_fraud,
            {{ count_where("outcome = 'unreachable'") }} as count_unknown,
            {{ steady_sum("case when outcome = 'unreachable' then score end") }} as sum_unknown
        from flagged
        group by all
    )

select
    day,
    model_version,
    bin,
    count_scored - coalesce(count_unknown, 0) as count_judged,
    coalesce(count_fraud, 0) as count_fraud,
    sum_scores - coalesce(sum_unknown, 0) as sum_scores,
    calendar.is_mature,
    calendar.last_day
from {{ ref("fraudmart", "score_bins") }} as bins
left join outcomes using (day, model_version, bin)
join {{ ref("fraudmart", "calendar") }} as calendar using (day)
where calendar.is_covered
