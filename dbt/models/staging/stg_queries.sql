select
    id as query_id,
    asked_at,
    door,
    status,
    retrieved as retrieved_count,
    inferred as inferred_count,
    user_provided as user_provided_count,
    suggestion as suggestion_count,
    retrieval_ms,
    relevance,
    confidence
from {{ source('vouch', 'queries') }}
