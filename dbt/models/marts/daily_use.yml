models:
  - name: daily_use
    description: >
      One row per calendar day and door: the questions asked, how they ended, and where the sentences of their answers
      came from.
    config:
      meta:
        chart: {x: asked_on, y: [answered_count, unknown_count, ambiguous_count]}
    data_tests:
      - grain:
          arguments: {columns: [asked_on, door]}
      - holds:
          name: every_question_ends_one_way
          arguments:
            condition: question_count = answered_count + unknown_count + ambiguous_count
    columns:
      - {name: asked_on, description: "The day, in the workspace's time zone."}
      - {name: door, description: '{{ doc("door") }}'}
      - {name: question_count, description: Questions asked.}
      - {name: answered_count, description: Those answered.}
      - {name: unknown_count, description: Those that nothing answered.}
      - {name: ambiguous_count, description: Those met with a question in return.}
      - {name: retrieved_count, description: Sentences that one passage gave.}
      - {name: inferred_count, description: Sentences that took several passages.}
      - {name: user_provided_count, description: Sentences that the asker had said.}
      - {name: suggestion_count, description: Sentences with no support in the store.}
      - {name: median_retrieval_ms, description: The median time spent finding passages.}
      - {name: p95_retrieval_ms, description: The time within which 95% were found.}
      - {name: mean_relevance, description: The mean chance that the best passage was relevant.}
      - {name: mean_confidence, description: The mean chance that an answer was right.}
