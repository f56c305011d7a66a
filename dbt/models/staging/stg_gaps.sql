select
    id as gap_id,
    asked_at,
    topic_id
from {{ source('vouch', 'gaps') }}
