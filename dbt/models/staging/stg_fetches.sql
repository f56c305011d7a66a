select
    id as fetch_id,
    run_id,
    source_id,
    document_id,
    fetched_at,
    outcome,
    cause,
    http_status,
    size_bytes,
    duration_s
from {{ source('vouch', 'fetches') }}
