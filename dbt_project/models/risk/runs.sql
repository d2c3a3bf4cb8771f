select
    run_id,
    position,
    step,
    started_at,
    seconds,
    count_rows,
    outcome,
    message,
    coalesce(max(case when step = 'run' then outcome end) over (partition by run_id), 'unfinished') as run_outcome
from {{ ref("fraudmart", "ml_runs") }}
