models:
  - name: base_bias
    description: >
      One row per leaning, over the documents in service: the balance of the whole base. Scores are means, and documents
      served in an operator's edit are left out.
    config:
      meta:
        chart: {x: leaning, y: document_count}
    data_tests:
      - grain:
          arguments: {columns: [leaning]}
    columns:
      - {name: leaning, description: '{{ doc("leaning") }}'}
      - {name: document_count, description: Documents in service.}
      - {name: document_share, description: Their share of the base.}
      - {name: high_bias_count, description: "Those that score above `high_bias_score`."}
      - {name: mean_bias_score, description: '{{ doc("bias_score") }}'}
      - {name: mean_political_score, description: '{{ doc("political_score") }}'}
      - {name: mean_emotional_score, description: '{{ doc("emotional_score") }}'}
      - {name: mean_logical_score, description: '{{ doc("logical_score") }}'}
      - {name: mean_quality_score, description: '{{ doc("quality_score") }}'}
      - {name: source_count, description: The sources that they come from.}
