models:
  - name: daily_use
    description: >
      One row per calendar day and door: the questions asked, how they ended, and where the sentences of their answers
      came from.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Questions each day
          x: asked_on
          y: [answered_count, unknown_count, ambiguous_count]
    data_tests:
      - grain:
          arguments: {columns: [asked_on, door]}
      - holds:
          name: every_question_ends_one_way
          arguments:
            condition: question_count = answered_count + unknown_count + ambiguous_count
    columns:
      - {name: asked_on, data_type: date, description: "The day, in the workspace's time zone."}
      - {name: door, data_type: varchar, description: '{{ doc("door") }}'}
      - {name: question_count, data_type: bigint, description: Questions asked.}
      - {name: answered_count, data_type: bigint, description: Those answered.}
      - {name: unknown_count, data_type: bigint, description: Those that nothing answered.}
      - {name: ambiguous_count, data_type: bigint, description: Those met with a question in return.}
      - {name: retrieved_count, data_type: bigint, description: Sentences that one passage gave.}
      - {name: inferred_count, data_type: bigint, description: Sentences that took several passages.}
      - {name: user_provided_count, data_type: bigint, description: Sentences that the asker had said.}
      - {name: suggestion_count, data_type: bigint, description: Sentences with no support in the store.}
      - {name: median_retrieval_ms, data_type: double, description: The median time spent finding passages.}
      - {name: p95_retrieval_ms, data_type: double, description: The time within which 95% were found.}
      - {name: mean_relevance, data_type: double, description: The mean chance that the best passage was relevant.}
      - {name: mean_confidence, data_type: double, description: The mean chance that an answer was right.}
      - {name: saved_count, data_type: bigint, description: Turns saved to memory.}
