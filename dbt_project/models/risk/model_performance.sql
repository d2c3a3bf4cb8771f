with
    days as (select *, {{ first_of("week") }} as week from {{ ref("fraudmart", "judged_bins") }}),

    ranked as ({{ ranked_bins("days", "model_version, week, last_day") }})

select
    model_version,
    models.target,
    week,
    cast(sum(count_judged) as bigint) as count_judged,
    cast(sum(count_fraud) as bigint) as count_fraud,
    {{ average_precision() }} as average_precision,
    {{ roc_auc() }} as roc_auc,
    {{ ratio(steady_sum("sum_scores"), "sum(count_judged)") }} as mean_score,
    {{ ratio("sum(count_fraud)", "sum(count_judged)") }} as fraud_rate,
    week + {{ 6 + label_maturity_days() }} <= last_day as is_mature
from ranked
join {{ ref("fraudmart", "models") }} as models using (model_version)
group by model_version, models.target, week, last_day
