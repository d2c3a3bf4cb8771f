with ranked as ({{ ranked_bins(ref("fraudmart", "judged_bins"), "model_version, is_mature") }})

select
    model_version,
    is_mature,
    1 / (1 + exp(- bin / 10)) as score_from,
    cast(count_judged as bigint) as count_judged,
    cast(count_fraud as bigint) as count_fraud,
    {{ ratio("sum_scores", "count_judged") }} as mean_score,
    {{ ratio("count_fraud_above", "count_judged_above") }} as precision_above,
    {{ ratio("count_fraud_above", "sum(count_fraud) over (partition by model_version, is_mature)") }} as recall_above
from ranked
