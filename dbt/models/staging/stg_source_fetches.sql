select
    id as source_fetch_id,
    run_id,
    source_id,
    fetched_at,
    outcome,
    cause,
    duration_s,
    outcome != 'failed' as is_success
from {{ source('vouch', 'source_fetches') }}
where not outage
