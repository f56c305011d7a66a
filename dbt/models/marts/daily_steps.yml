models:
  - name: daily_steps
    description: >
      One row per calendar day and step of the pipeline: where a run's time goes.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Mean seconds a day
          x: step
          y: duration_s
    data_tests:
      - grain:
          arguments: {columns: [ran_on, step]}
    columns:
      - {name: ran_on, data_type: date, description: "The day, in the workspace's time zone."}
      - {name: step, data_type: varchar, description: "fetch, a stage, its gate, index, wiki, export, dbt and so on."}
      - {name: run_count, data_type: bigint, description: Runs that had the step.}
      - {name: failed_count, data_type: bigint, description: Times that it ended in an error.}
      - {name: duration_s, data_type: double, description: Seconds spent in all.}
