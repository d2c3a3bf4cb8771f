{# The `rules` setting adds to these, rewrites one, gives it an action, or turns it off with null. #}
{% set defaults = {
    "large_transfer": "kind = 'transfer' and times_usual >= 10 and amount >= 25 * " ~ var("small_cash_amount") | float,
    "emptied_balance": "is_payment and share_of_balance >= 0.95",
    "rapid_pass_through": "is_payment and kind != 'purchase' and hours_since_inflow <= 1 and amount between 0.8 * amount_in_today and amount_in_today",
    "fan_in": "is_new_counterparty = 1 and payee_count_new_payers_3d + payee_count_in_today >= 5 and payee_count_in_before <= 2",
    "dormant_waking": "payee_account_age_days >= 90 and payee_days_since_first_seen >= 28 and payee_count_operations_before = 0 and payee_count_in_before = 0 and is_new_counterparty = 1",
} %}
{% set rules = [] %}
{% for name, rule in dict(defaults, **setting("rules")).items() if rule %}
    {% set rule = rule if rule is mapping else {"when": rule} %}
    {% do check_names("rules." ~ name, rule, ["when", "action"]) %}
    {% do check_names("rules." ~ name ~ ".action", [rule.action] if rule.get("action") else [], ["block", "review", "allow"]) %}
    {% if not (rule.get("when") or name in defaults) %}
        {% do exceptions.raise_compiler_error("Bad setting in rules." ~ name ~ ": give its condition in `when`.") %}
    {% endif %}
    {% do rules.append((name, rule.get("when") or defaults[name], rule.get("action"))) %}
{% endfor %}

with
    checked as (
        select
            day,
            transaction_id,
            is_payment
            {% for name, condition, action in rules %}, ({{ condition }}) as hits_{{ loop.index }} {% endfor %}
        from {{ ref("fraudmart", "transaction_inputs") }}
        -- The bound keeps the engine from joining everyone's features for a day without transactions.
        where {{ in_span() }} and day < {{ next_day_bound() }}
    )

select day, transaction_id, is_payment, cast(null as string) as rule, cast(null as string) as action
from checked
where false
{% for name, condition, action in rules %}
    union all
    select day, transaction_id, is_payment, {{ text(name) }}, {{ text(action) if action else "null" }}
    from checked
    where hits_{{ loop.index }}
{% endfor %}
