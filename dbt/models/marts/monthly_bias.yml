models:
  - name: monthly_bias
    description: >
      One row per month and source, with the mean scores of the versions that arrived, admitted or not.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: The mean of the sources' monthly bias
          x: month_began_on
          y: mean_bias_score
    data_tests:
      - grain:
          arguments: {columns: [month_began_on, source_id]}
    columns:
      - {name: month_began_on, data_type: date, description: The month's first day.}
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: mean_bias_score, data_type: double, description: '{{ doc("bias_score") }}'}
      - {name: mean_political_score, data_type: double, description: '{{ doc("political_score") }}'}
      - {name: mean_emotional_score, data_type: double, description: '{{ doc("emotional_score") }}'}
      - {name: mean_logical_score, data_type: double, description: '{{ doc("logical_score") }}'}
      - {name: mean_quality_score, data_type: double, description: '{{ doc("quality_score") }}'}
      - {name: version_count, data_type: bigint, description: Versions that were scored.}
      - {name: high_bias_count, data_type: bigint, description: "Those that score above `bias_threshold`."}
