models:
  - name: topic_gaps
    description: >
      One row per topic with questions that nothing answered in the last `use_window_days`. It holds counts only.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Unanswered questions by topic
          x: topic_id
          y: gap_count
    data_tests:
      - grain:
          arguments: {columns: [topic_id]}
    columns:
      - name: topic_id
        data_type: varchar
        description: The topic nearest to the questions; none where nothing came near.
      - {name: gap_count, data_type: bigint, description: Questions that nothing answered.}
      - {name: gap_share, data_type: double, description: Their share of all gaps.}
