models:
  - name: stg_stage_results
    description: One row per version and stage, for the stage's last run on it.
    data_tests:
      - grain:
          arguments: {columns: [version_id, stage]}
    columns:
      - name: version_id
        description: '{{ doc("version_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_versions'), field: version_id}
      - {name: stage, description: "allow_list, sanitise, bias, fact_check or review."}
      - {name: outcome, description: "passed, flagged or error; for review, the decision's outcome."}
      - {name: rules, description: The version of the stage's rules and models.}
      - {name: duration_s, description: Seconds that the stage took.}
      - {name: finished_at, description: When it finished.}
      - {name: bias_score, description: "Overall bias from 0 to 1, on the bias stage's row."}
      - {name: political_score, description: Political slant from 0 to 1.}
      - {name: emotional_score, description: "Fear, euphoria and outrage, from 0 to 1."}
      - {name: logical_score, description: "Fallacies, from 0 to 1."}
      - {name: quality_score, description: "Nuance, citations, other views and stated limits, from 0 to 1. High is good."}
      - {name: leaning, description: "far-left, left, center, right, far-right or neutral; null when unsure."}
