select
    id as version_id,
    document_id,
    number as version_number,
    run_id,
    fetched_at,
    published_at,
    content_hash,
    media_type,
    length_chars,
    tier,
    status,
    reason,
    set_aside_by,
    edited_by,
    lead(fetched_at) over (partition by document_id order by number) as replaced_at
from {{ source('vouch', 'versions') }}
