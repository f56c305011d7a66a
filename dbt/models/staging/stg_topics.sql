select
    id as topic_id,
    parent_id as parent_topic_id,
    created_at,
    retired_at
from {{ source('vouch', 'topics') }}
