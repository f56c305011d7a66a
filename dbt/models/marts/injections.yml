models:
  - name: injections
    description: >
      One row per version stopped for an instruction aimed at an AI reader. Many released ones mean false alarms.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Injections by source
          x: source_id
          by: fate
    data_tests:
      - grain:
          arguments: {columns: [version_id]}
    columns:
      - {name: version_id, data_type: bigint, description: '{{ doc("version_id") }}'}
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: document_id, data_type: varchar, description: '{{ doc("document_id") }}'}
      - {name: tier, data_type: varchar, description: '{{ doc("tier") }}'}
      - {name: caught_at, data_type: timestamp, description: When it was stopped.}
      - {name: stopped_with, data_type: varchar, description: "reject, or hold for a weak signal."}
      - {name: fate, data_type: varchar, description: '{{ doc("stop_fate") }}'}
      - {name: reviewed_at, data_type: timestamp, description: When an operator decided; null if none has.}
      - {name: is_released, data_type: boolean, description: Whether it was admitted after all.}
