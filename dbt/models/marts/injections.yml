models:
  - name: injections
    description: >
      One row per version stopped for an instruction aimed at an AI reader. Many released ones mean false alarms.
    config:
      meta:
        chart: {x: source_id, by: fate}
    data_tests:
      - grain:
          arguments: {columns: [version_id]}
    columns:
      - {name: version_id, description: '{{ doc("version_id") }}'}
      - {name: source_id, description: '{{ doc("source_id") }}'}
      - {name: document_id, description: '{{ doc("document_id") }}'}
      - {name: tier, description: '{{ doc("tier") }}'}
      - {name: caught_at, description: When it was stopped.}
      - {name: stopped_with, description: "reject, or hold for a weak signal."}
      - {name: fate, description: '{{ doc("stop_fate") }}'}
      - {name: reviewed_at, description: When an operator decided; null if none has.}
      - {name: is_released, description: Whether it was admitted after all.}
