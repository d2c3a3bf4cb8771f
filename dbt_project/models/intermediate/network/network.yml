version: 2

# The limits on paths and hubs are in macros/network.sql.
models:
  - name: edges
    description: >-
      One row per pair of parties and day on which they are new to each other: the first transfer from one to the other
      in 60 days, whether or not it was blocked.
    config: {meta: {party_column: receiver_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, sender_id, receiver_id]}}
    columns:
      - {name: day, description: The transfer's day.}
      - {name: sender_id, description: Who sent it.}
      - {name: receiver_id, description: Who it was sent to.}
      - {name: occurred_at, description: Its time.}
      - {name: amount, description: "Its amount, or the largest of several at that moment."}
      - {name: has_arrived, description: It was neither declined nor blocked by the incumbent.}

  - name: hubs
    description: One row per party that has dealt with very many others, as an employer or a utility does.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id]}}
    columns:
      - {name: customer_id, description: The hub.}
      - {name: day, description: The day on which its number of edges passed the limit in macros/network.sql.}

  - name: edge_paths
    description: >-
      One row per edge whose parties were already joined, by a path of up to three edges of the 14 days before its own.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, sender_id, receiver_id]}}
    columns:
      - {name: day, description: The edge's day.}
      - {name: sender_id, description: Its sender.}
      - {name: receiver_id, description: Its receiver.}
      - {name: count_returns, description: 1 if the receiver had paid the sender.}
      - {name: count_relays, description: Paths on which money had gone from the sender to the receiver through others.}
      - {name: count_cycles, description: Paths on which money had gone from the receiver to the sender through others.}
      - {name: count_shared_payers, description: Parties who had paid both.}
      - {name: count_shared_payees, description: Parties whom both had paid.}
      - name: count_scatter_gather
        description: Paths that this edge completes into two routes from one source to one destination.
      - name: count_bipartite
        description: Paths by which another payer of the receiver shares a payee with the sender.
      - {name: count_other_paths, description: The remaining paths of three steps.}

  - name: edge_chains
    description: One row per edge whose sender had money from new payers in the 72 hours before.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, sender_id, receiver_id]}}
    columns:
      - {name: day, description: The edge's day.}
      - {name: sender_id, description: Its sender.}
      - {name: receiver_id, description: Its receiver.}
      - {name: amount_just_received, description: The sum of that money.}
      - {name: is_passed_on, description: The edge's amount is half to all of it.}
      - {name: count_relayed_inflows, description: Those of its payments that had themselves been passed on.}

  - name: neighbourhoods
    description: >-
      One row per row of `customer_spine` with an edge in the 14 days before. Each column is the feature of the same
      name in `network_features`.
    config: {meta: {day_column: as_of, carries_forward: true}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, as_of]}}
    columns:
      - {name: customer_id, description: The customer.}
      - {name: as_of, description: The morning on which this was known.}

  - name: daily_flows
    description: One row per day, sender and receiver between whom money moved. Rings are found in these.
    config: {meta: {party_column: sender_id}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, sender_id, receiver_id]}}
    columns:
      - {name: day, description: The day.}
      - {name: sender_id, description: Who sent.}
      - {name: receiver_id, description: Who received.}
      - {name: amount, description: The day's transfers between them.}
      - {name: is_new, description: They had no dealings in the 60 days before.}
      - {name: is_passed_on, description: It is a quarter to all of what the sender received that day and the two before.}

  - name: known_drops
    description: >-
      One row per stretch of time in which a customer counts as a drop for the features of others, because a customer
      label says so or a transfer to them was reported as fraud.
    config: {materialized: view}
    columns:
      - {name: customer_id, description: The drop.}
      - {name: is_confirmed, description: A customer label says so.}
      - {name: known_day, description: It holds from the morning after this day.}
      - {name: until_day, description: The last morning on which it holds.}

  - name: identities
    description: >-
      One row per customer and detail that they are known to have, from `links` and from their transactions' devices.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, kind, value]}}
    columns:
      - {name: customer_id, description: The holder.}
      - {name: kind, description: "The kind of detail, in lower case."}
      - {name: value, description: "The detail, without its case, spaces and punctuation."}
      - {name: day, description: The day on which this became known.}
      - {name: count_holders, description: The customers who had this value by the end of that day.}

  - name: identity_ties
    description: >-
      One row per customer, other customer and detail or account that they share. A value with very many holders ties
      nobody.
    config: {materialized: view}
    columns:
      - {name: customer_id, description: The customer.}
      - {name: other_id, description: The other customer.}
      - {name: kind, description: "The kind of detail, or `account`."}
      - {name: day, description: It holds from the morning after this day.}
      - {name: until_day, description: The last morning before the value became too common.}

  - name: shared_identities
    description: One row per row of `customer_spine` that shares a detail with somebody.
    config: {meta: {day_column: as_of}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, as_of]}}
    columns:
      - {name: customer_id, description: The customer.}
      - {name: as_of, description: The morning on which this was known.}
      - {name: count_sharing_device, description: The other holders of their most shared device.}
      - {name: count_sharing_details, description: The same for any other detail.}
      - {name: last_shared_day, description: The latest day on which one of their shared details gained a holder.}

  - name: drop_links
    description: >-
      One row per row of `customer_spine` that is near a known drop other than themselves. Each column is the feature of
      the same name in `network_features`.
    config: {meta: {day_column: as_of}}
    data_tests:
      - fraudmart.grain: {arguments: {columns: [customer_id, as_of]}}
    columns:
      - {name: customer_id, description: The customer.}
      - {name: as_of, description: The morning on which this was known.}
