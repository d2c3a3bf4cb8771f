with days as (select *, {{ first_of("month") }} as period from {{ ref("fraudmart", "reported_days") }})

select period, policy, {{ policy_figures("last_day(period)") }}
from days
group by period, policy
