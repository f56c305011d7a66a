models:
  - name: stg_gate_results
    description: One row per expectation and batch that a gate judged.
    data_tests:
      - grain:
          arguments: {columns: [gate_result_id]}
    columns:
      - {name: gate_result_id, description: Counts up.}
      - {name: run_id, description: The run that it was part of.}
      - {name: gate, description: The stage that the gate follows.}
      - {name: checked_at, description: When the batch was judged.}
      - {name: suite, description: The suite that holds the expectation.}
      - {name: expectation, description: Its type in Great Expectations.}
      - {name: column_name, description: "The column that it is about, if any."}
      - {name: severity, description: Whether breaking it sets rows aside or only warns.}
      - {name: is_success, description: Whether the batch met it.}
      - {name: row_count, description: Rows in the batch.}
      - {name: broken_count, description: Those that broke it.}
