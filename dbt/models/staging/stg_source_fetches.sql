select
    id as source_fetch_id,
    run_id,
    source_id,
    fetched_at,
    outcome,
    cause,
    duration_s,
    new as new_count,
    changed as changed_count,
    unchanged as unchanged_count,
    failed as failed_count,
    outcome != 'failed' as is_success
from {{ source('vouch', 'source_fetches') }}
where not outage
