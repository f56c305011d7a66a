select
    document_id,
    topic_id,
    version_id,
    similarity,
    stray as is_stray,
    assigned_at
from {{ source('vouch', 'topic_members') }}
