select
    id as citation_id,
    revision_id,
    version_id
from {{ source('vouch', 'article_citations') }}
