models:
  - name: quarterly_gaps
    description: One row per topic with unanswered questions in the quarter. It holds no question and no asker.
    config:
      contract: {enforced: true}
    data_tests:
      - grain:
          arguments: {columns: [topic_id]}
    columns:
      - name: topic_id
        data_type: varchar
        description: "The topic nearest to the questions; `none` where nothing came near."
      - {name: gap_count, data_type: bigint, description: Questions that nothing answered.}
      - {name: source_count, data_type: bigint, description: Sources that the topic rests on.}
      - {name: needs_source, data_type: boolean, description: True from `min_gap_questions` on.}

unit_tests:
  - name: repeated_gaps_call_for_a_source
    model: quarterly_gaps
    given:
      - input: ref('stg_snapshot')
        rows: [{as_of: 2026-06-30}]
      - input: ref('topic_diversity')
        rows: [{topic_id: bees, source_count: 2}]
      - input: ref('stg_gaps')
        format: csv
        rows: |
          topic_id,asked_at
          bees,2026-06-01
          bees,2026-06-02
          bees,2026-06-03
          ,2026-06-03
          tides,2026-01-01
    expect:
      rows:
        - {topic_id: bees, gap_count: 3, source_count: 2, needs_source: true}
        - {topic_id: none, gap_count: 1, source_count: 0, needs_source: false}
