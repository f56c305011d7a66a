select
    id as gate_result_id,
    run_id,
    gate,
    checked_at,
    suite,
    expectation,
    column_name,
    severity,
    success as is_success,
    row_count,
    broken_count
from {{ source('vouch', 'gate_results') }}
