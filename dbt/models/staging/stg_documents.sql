select
    id as document_id,
    source_id,
    state,
    latest_version_id,
    duplicate_of as original_document_id,
    first_seen_at,
    confirmed_at,
    blocked as is_blocked,
    failing as is_failing
from {{ source('vouch', 'documents') }}
