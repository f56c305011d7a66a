models:
  - name: stg_step_runs
    description: One row per time that a step of the pipeline ran. An export holds the steps that ended before it.
    data_tests:
      - grain:
          arguments: {columns: [step_run_id]}
    columns:
      - {name: step_run_id, description: Counts up.}
      - {name: run_id, description: The run that it was part of.}
      - {name: step, description: "fetch, a stage, its gate, index, wiki, export, dbt and so on."}
      - {name: started_at, description: When it began.}
      - {name: duration_s, description: Seconds that it took.}
      - {name: is_failed, description: Whether it ended in an error.}
