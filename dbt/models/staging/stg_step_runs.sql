select
    id as step_run_id,
    run_id,
    step,
    started_at,
    duration_s,
    failed as is_failed
from {{ source('vouch', 'step_runs') }}
