models:
  - name: stg_stage_results
    description: One row per version and stage, for the stage's last run on it.
    data_tests:
      - grain:
          arguments: {columns: [version_id, stage]}
    columns:
      - {name: version_id, description: '{{ doc("version_id") }}'}
      - {name: stage, description: "allow_list, sanitise, bias, fact_check or review."}
      - {name: outcome, description: "passed, flagged or error; for review, the decision's outcome."}
      - {name: rules, description: The version of the stage's rules and models.}
      - {name: duration_s, description: Seconds that the stage took.}
      - {name: finished_at, description: When it finished.}
      - {name: bias_score, description: "Overall bias from 0 to 1, on the bias stage's row."}
