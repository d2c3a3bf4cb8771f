select customer_id, day, is_paid, is_labelled, {{ sample_days() }} as sample_days, {{ draw("customer_id") }} as draw
from {{ full_mornings() }}
