with days as (select *, {{ first_of("week") }} as period from {{ ref("fraudmart", "reported_days") }})

select period, policy, {{ policy_figures("period + 6") }}
from days
group by period, policy
