models:
  - name: answer_history
    description: One row per question of the set and time that it was asked. It holds no question's words.
    config:
      contract: {enforced: true}
      meta:
        chart: false
    data_tests:
      - grain:
          arguments: {columns: [result_id]}
    columns:
      - {name: result_id, data_type: bigint, description: Counts up.}
      - {name: question_id, data_type: bigint, description: "The question's id, as `vouch questions list` shows it."}
      - {name: evaluated_at, data_type: timestamp, description: When it was asked.}
      - {name: outcome, data_type: varchar, description: "right, missed or wrong."}
      - name: cause
        data_type: varchar
        description: no_source, not_served, not_retrieved, declined, other_text or not_declined.
      - {name: source_id, data_type: varchar, description: The source of that document.}
      - {name: document_id, data_type: varchar, description: "The one that was quoted, or else should have been."}
      - {name: version_number, data_type: bigint, description: The version that was quoted.}
      - {name: is_newly_lost, data_type: boolean, description: "It was right the time before, and is not now."}
