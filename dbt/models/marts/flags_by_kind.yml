models:
  - name: flags_by_kind
    description: >
      One row per window, source and kind of finding: what the stages noticed in the versions that arrived.
    config:
      meta:
        chart: {x: code, y: version_count, by: effect}
    data_tests:
      - grain:
          arguments: {columns: [window_days, source_id, stage, code, effect]}
    columns:
      - {name: window_days, description: '{{ doc("window_days") }}'}
      - {name: source_id, description: '{{ doc("source_id") }}'}
      - {name: stage, description: The stage that noticed it.}
      - {name: code, description: A stable code for its kind.}
      - {name: effect, description: "What it asks of the decision: note, mask, hold or reject."}
      - {name: finding_count, description: Findings of the kind.}
      - {name: version_count, description: Versions that have at least one.}
