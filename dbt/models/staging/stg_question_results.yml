models:
  - name: stg_question_results
    description: One row per question of the set and time that it was asked, without its words.
    data_tests:
      - grain:
          arguments: {columns: [result_id]}
    columns:
      - {name: result_id, description: Counts up.}
      - {name: question_id, description: "The question's id, as `vouch questions list` shows it."}
      - {name: run_id, description: The run that asked it.}
      - {name: evaluated_at, description: When it was asked.}
      - {name: outcome, description: "right, missed or wrong."}
      - {name: cause, description: Why it was not right.}
      - name: document_id
        description: "The document that was quoted, or else the one that should have been."
        data_tests:
          - relationships:
              arguments: {to: ref('stg_documents'), field: document_id}
      - {name: version_number, description: The version that was quoted.}
