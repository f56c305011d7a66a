models:
  - name: daily_steps
    description: >
      One row per calendar day and step of the pipeline: where a run's time goes.
    config:
      meta:
        chart: {x: step, y: duration_s}
    data_tests:
      - grain:
          arguments: {columns: [ran_on, step]}
    columns:
      - {name: ran_on, description: "The day, in the workspace's time zone."}
      - {name: step, description: "fetch, a stage, its gate, index, wiki, export, dbt and so on."}
      - {name: run_count, description: Runs that had the step.}
      - {name: failed_count, description: Times that it ended in an error.}
      - {name: duration_s, description: Seconds spent in all.}
