select customer_id, as_of {% for group in mcc_groups() %}, amount_{{ group }} {% endfor %}
from {{ ref("fraudmart", "customer_features") }}
where count_mcc_groups > 0
