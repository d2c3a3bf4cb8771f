select day as period, policy, {{ policy_figures("day") }}
from {{ ref("fraudmart", "reported_days") }}
group by day, policy
