models:
  - name: monthly_bias
    description: >
      One row per month and source, with the mean scores of the versions that arrived, admitted or not.
    config:
      meta:
        chart: {x: month_began_on, y: mean_bias_score}
    data_tests:
      - grain:
          arguments: {columns: [month_began_on, source_id]}
    columns:
      - {name: month_began_on, description: The month's first day.}
      - {name: source_id, description: '{{ doc("source_id") }}'}
      - {name: mean_bias_score, description: '{{ doc("bias_score") }}'}
      - {name: mean_political_score, description: '{{ doc("political_score") }}'}
      - {name: mean_emotional_score, description: '{{ doc("emotional_score") }}'}
      - {name: mean_logical_score, description: '{{ doc("logical_score") }}'}
      - {name: mean_quality_score, description: '{{ doc("quality_score") }}'}
      - {name: version_count, description: Versions that were scored.}
      - {name: high_bias_count, description: "Those that score above `high_bias_score`."}
