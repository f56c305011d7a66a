models:
  - name: daily_answers
    description: One row per calendar day on which the question set was asked, from each question's last result that day.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Answers to the question set
          x: asked_on
          y: [right_count, missed_count, wrong_count]
    data_tests:
      - grain:
          arguments: {columns: [asked_on]}
    columns:
      - {name: asked_on, data_type: date, description: "The day, in the workspace's time zone."}
      - {name: question_count, data_type: bigint, description: Questions asked.}
      - {name: right_count, data_type: bigint, description: "Those answered as expected, or rightly declined."}
      - {name: missed_count, data_type: bigint, description: Those that were declined and have an answer.}
      - {name: wrong_count, data_type: bigint, description: Those that got another answer.}
      - {name: right_share, data_type: double, description: The share that were right.}
