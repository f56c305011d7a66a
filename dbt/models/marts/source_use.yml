models:
  - name: source_use
    description: >
      One row per source: how much it was used, and flagged as wrong, in the last `use_window_days`. Use never raises
      trust.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Times quoted or opened
          x: source_id
          y: [quoted_count, opened_count]
    data_tests:
      - grain:
          arguments: {columns: [source_id]}
    columns:
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: tier, data_type: varchar, description: '{{ doc("tier") }}'}
      - {name: served_count, data_type: bigint, description: Documents in service.}
      - {name: listed_count, data_type: bigint, description: Times that a search listed one.}
      - {name: quoted_count, data_type: bigint, description: Times that an answer quoted one.}
      - {name: opened_count, data_type: bigint, description: Times that someone opened one.}
      - {name: used_document_count, data_type: bigint, description: Documents quoted or opened at least once.}
      - name: flag_count
        data_type: bigint
        description: "Flags on answers that cited it, one for each user and version."
