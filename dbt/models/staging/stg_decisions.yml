models:
  - name: stg_decisions
    description: One row per decision. They are only ever added, so an undoing is a row too.
    data_tests:
      - grain:
          arguments: {columns: [decision_id]}
    columns:
      - {name: decision_id, description: "Counts up, so a version's highest is the one in force."}
      - name: version_id
        description: '{{ doc("version_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_versions'), field: version_id}
      - {name: outcome, description: "admit, hold, reject or withdraw."}
      - {name: reason, description: '{{ doc("reason") }}'}
      - {name: warning, description: The reason for a warning on an admitted version.}
      - {name: tier, description: The version's tier at the time.}
      - {name: decided_by, description: system or operator.}
      - {name: decider_name, description: "The operator's user name, or system."}
      - {name: decided_at, description: When it was made.}
      - {name: undone_decision_id, description: "The decision that this one undoes, if any."}
