models:
  - name: stg_gaps
    description: One row per question that nothing answered, without its words or its asker.
    data_tests:
      - grain:
          arguments: {columns: [gap_id]}
    columns:
      - {name: gap_id, description: Counts up.}
      - {name: asked_at, description: When it was asked.}
      - {name: topic_id, description: The topic of the nearest relevant document; null if nothing came near.}
