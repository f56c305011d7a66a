models:
  - name: flags_by_kind
    description: >
      One row per window, source and kind of finding: what the stages noticed in the versions that arrived.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Versions with each kind of finding
          x: code
          y: version_count
          by: effect
    data_tests:
      - grain:
          arguments: {columns: [window_days, source_id, stage, code, effect]}
    columns:
      - {name: window_days, data_type: integer, description: '{{ doc("window_days") }}'}
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: stage, data_type: varchar, description: The stage that noticed it.}
      - {name: code, data_type: varchar, description: A stable code for its kind.}
      - {name: effect, data_type: varchar, description: "What it asks of the decision: note, mask, hold or reject."}
      - {name: finding_count, data_type: bigint, description: Findings of the kind.}
      - {name: version_count, data_type: bigint, description: Versions that have at least one.}
