with
    scores as (select * from {{ ref("fraudmart", "transaction_scores") }} where {{ in_span() }}),

    binned as ({{ by_scorer("scores") }})

select day, model_version, bin, count(*) as count_scored, {{ steady_sum("score") }} as sum_scores
from binned
group by all
