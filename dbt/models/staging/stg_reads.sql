select
    id as read_id,
    read_at,
    version_id,
    door,
    manner
from {{ source('vouch', 'reads') }}
