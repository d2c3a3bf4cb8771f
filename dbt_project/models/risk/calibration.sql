with
    -- Ten bins to a band: a single bin holds too few frauds to give a rate.
    bands as (select *, floor(bin / 10) as band from {{ ref("fraudmart", "judged_bins") }} where is_mature)

select
    model_version,
    1 / (1 + exp(- band)) as score_from,
    cast(sum(count_judged) as bigint) as count_judged,
    cast(sum(count_fraud) as bigint) as count_fraud,
    {{ ratio(steady_sum("sum_scores"), "sum(count_judged)") }} as mean_score,
    {{ ratio("sum(count_fraud)", "sum(count_judged)") }} as fraud_rate
from bands
join {{ ref("fraudmart", "models") }} as models using (model_version)
where count_judged > 0 and label_source = 'labels'
group by model_version, band
