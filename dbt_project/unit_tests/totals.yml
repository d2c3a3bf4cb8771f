version: 2

# A unit test cannot see the measures' declarations. tests/test_peer.py checks each of them against another program.
unit_tests:
  - name: a_customer_is_first_seen_as_payer_or_payee
    model: first_seen
    given:
      - input: ref("fraudmart", "payer_days")
        rows: [{customer_id: ann, day: "2025-01-01"}, {customer_id: bob, day: "2025-01-05"}]
      - input: ref("fraudmart", "payee_days")
        rows: [{customer_id: ann, day: "2025-01-02"}, {customer_id: bob, day: "2025-01-03"}]
    expect:
      rows: [{customer_id: ann, day: "2025-01-01"}, {customer_id: bob, day: "2025-01-03"}]

  - name: a_days_volume_keeps_payments_apart
    model: daily_volumes
    given:
      - input: ref("fraudmart", "ledger")
        format: csv
        rows: |
          day,kind,channel,mcc_group,amount,is_payment
          2025-01-01,purchase,,R,10,true
          2025-01-01,purchase,,R,100,false
    expect:
      rows: [{channel: unknown, is_payment: true, amount: 10}, {channel: unknown, is_payment: false, amount: 100}]

  - name: the_next_day_follows_the_last_transaction
    model: next_day
    given:
      - {input: 'ref("fraudmart", "daily_volumes")', rows: [{day: "2025-03-30"}, {day: "2025-03-31"}]}
    expect:
      rows: [{as_of: "2025-04-01"}]

  - name: everyone_who_is_known_has_a_row_tomorrow
    model: next_day_customers
    given:
      - {input: 'ref("fraudmart", "next_day")', rows: [{as_of: "2025-04-01"}]}
      - {input: 'ref("fraudmart", "first_seen")', rows: [{customer_id: ann}, {customer_id: bob}]}
      - {input: 'ref("fraudmart", "stg_customers")', rows: [{customer_id: ann}, {customer_id: idle}]}
      - {input: 'ref("fraudmart", "stg_customer_labels")', rows: [{customer_id: listed}]}
      - {input: 'ref("fraudmart", "stg_links")', rows: [{customer_id: listed}]}
    expect:
      rows:
        - {customer_id: ann, as_of: "2025-04-01"}
        - {customer_id: bob, as_of: "2025-04-01"}
        - {customer_id: idle, as_of: "2025-04-01"}
        - {customer_id: listed, as_of: "2025-04-01"}
        - {customer_id: "", as_of: "2025-04-01"}

  - name: a_window_takes_in_its_nearest_and_its_farthest_day
    model: customer_activity
    overrides:
      macros:
        measures_of:
          - {name: count_operations, take: count, nearest: 1, farthest: 14, total: count_operations, window_model: customer_activity}
          - {name: earlier_count_operations, take: count, nearest: 15, farthest: 42, total: count_operations, window_model: customer_activity}
          - {name: days_since_service, take: days_since, nearest: 1, farthest: 14, total: count_service, window_model: customer_activity}
    given:
      - {input: 'ref("fraudmart", "next_day")', rows: [{as_of: "2025-04-01"}]}
      - input: ref("fraudmart", "customer_mornings")
        rows: [{customer_id: ann, day: "2025-03-18", needs_all_features: true}]
      # Counts of 1, 10, 100 and so on show which days a window took in.
      - input: ref("fraudmart", "payer_days")
        format: csv
        rows: |
          customer_id,day,count_operations,count_service
          ann,2025-02-17,1,1
          ann,2025-02-18,10,1
          ann,2025-03-17,100,0
          ann,2025-03-18,1000,1
          ann,2025-03-31,10000,0
          ann,2025-04-01,100000,1
    expect:
      format: csv
      rows: |
        as_of,count_operations,earlier_count_operations,days_since_service
        2025-03-18,100,11,
        2025-04-01,11000,110,2025-03-18
