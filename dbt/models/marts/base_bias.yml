models:
  - name: base_bias
    description: >
      One row per leaning, over the documents in service: the balance of the whole base. Scores are means, and documents
      served in an operator's edit are left out.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Served documents by leaning
          x: leaning
          y: document_count
    data_tests:
      - grain:
          arguments: {columns: [leaning]}
    columns:
      - {name: leaning, data_type: varchar, description: '{{ doc("leaning") }}'}
      - {name: document_count, data_type: bigint, description: Documents in service.}
      - {name: document_share, data_type: double, description: Their share of the base.}
      - {name: high_bias_count, data_type: bigint, description: "Those that score above `bias_threshold`."}
      - {name: mean_bias_score, data_type: double, description: '{{ doc("bias_score") }}'}
      - {name: mean_political_score, data_type: double, description: '{{ doc("political_score") }}'}
      - {name: mean_emotional_score, data_type: double, description: '{{ doc("emotional_score") }}'}
      - {name: mean_logical_score, data_type: double, description: '{{ doc("logical_score") }}'}
      - {name: mean_quality_score, data_type: double, description: '{{ doc("quality_score") }}'}
      - {name: source_count, data_type: bigint, description: The sources that they come from.}
