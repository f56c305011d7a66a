models:
  - name: stg_queries
    description: One row per question. Neither its words nor its asker are kept.
    data_tests:
      - grain:
          arguments: {columns: [query_id]}
    columns:
      - {name: query_id, description: Counts up.}
      - {name: asked_at, description: When it was asked.}
      - {name: door, description: '{{ doc("door") }}'}
      - {name: status, description: "answered, unknown or ambiguous."}
      - {name: retrieved_count, description: Sentences of the answer that one passage gave.}
      - {name: inferred_count, description: Sentences that took several passages.}
      - {name: user_provided_count, description: Sentences that the asker had said.}
      - {name: suggestion_count, description: Sentences with no support in the store.}
      - {name: retrieval_ms, description: Milliseconds spent finding passages.}
      - {name: relevance, description: The chance that the best passage was relevant.}
      - {name: confidence, description: The chance that the answer was right; null with no answer.}
