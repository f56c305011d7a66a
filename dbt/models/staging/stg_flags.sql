select
    version_id,
    document_id,
    source_id,
    flagged_at,
    row_number() over (order by flagged_at, version_id) as flag_number
from {{ source('vouch', 'flags') }}
