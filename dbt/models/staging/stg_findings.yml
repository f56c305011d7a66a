models:
  - name: stg_findings
    description: One row per thing that a stage noticed.
    data_tests:
      - grain:
          arguments: {columns: [finding_id]}
    columns:
      - {name: finding_id, description: Changes when the stage runs again.}
      - name: version_id
        description: '{{ doc("version_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_versions'), field: version_id}
      - {name: stage, description: The stage that noticed it.}
      - {name: code, description: A stable code for its kind.}
      - {name: effect, description: "What it asks of the decision: note, mask, hold or reject."}
