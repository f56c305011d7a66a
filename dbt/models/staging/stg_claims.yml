models:
  - name: stg_claims
    description: One row per claim that the fact check judged.
    data_tests:
      - grain:
          arguments: {columns: [claim_id]}
    columns:
      - {name: claim_id, description: Changes when the version is checked again.}
      - name: version_id
        description: '{{ doc("version_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_versions'), field: version_id}
      - {name: verdict, description: "supported, contradicted, disputed or unverifiable."}
      - {name: confidence, description: The share of independent sources that support it; null with no evidence.}
