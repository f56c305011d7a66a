models:
  - name: source_use
    description: >
      One row per source: how much it was used, and flagged as wrong, in the last `use_window_days`. Use never raises
      trust.
    config:
      meta:
        chart: {x: source_id, y: [quoted_count, opened_count]}
    data_tests:
      - grain:
          arguments: {columns: [source_id]}
    columns:
      - {name: source_id, description: '{{ doc("source_id") }}'}
      - {name: tier, description: '{{ doc("tier") }}'}
      - {name: served_count, description: Documents in service.}
      - {name: listed_count, description: Times that a search listed one.}
      - {name: quoted_count, description: Times that an answer quoted one.}
      - {name: opened_count, description: Times that someone opened one.}
      - {name: used_document_count, description: Documents quoted or opened at least once.}
      - {name: flagged_count, description: "Flags on answers that cited it, one for each user and version."}
