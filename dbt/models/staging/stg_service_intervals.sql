select
    id as interval_id,
    version_id,
    started_at,
    ended_at
from {{ source('vouch', 'service_intervals') }}
