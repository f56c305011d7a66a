models:
  - name: int_versions_scored
    description: >
      One row per fetched version that the bias stage has finished. Operators' edits are left out.
    data_tests:
      - grain:
          arguments: {columns: [version_id]}
    columns:
      - {name: version_id, description: '{{ doc("version_id") }}'}
      - {name: source_id, description: '{{ doc("source_id") }}'}
      - {name: fetched_at, description: When it arrived.}
      - {name: bias_score, description: '{{ doc("bias_score") }}'}
      - {name: political_score, description: '{{ doc("political_score") }}'}
      - {name: emotional_score, description: '{{ doc("emotional_score") }}'}
      - {name: logical_score, description: '{{ doc("logical_score") }}'}
      - {name: quality_score, description: '{{ doc("quality_score") }}'}
      - {name: leaning, description: '{{ doc("leaning") }}'}
