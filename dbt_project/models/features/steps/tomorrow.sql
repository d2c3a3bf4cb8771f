with frontier as (select max(day) + 1 as as_of from {{ ref("fraudmart", "daily_volumes") }})

select as_of
from frontier
where {{ in_days("as_of") }}
