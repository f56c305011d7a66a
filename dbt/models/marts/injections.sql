select
    version_id,
    source_id,
    document_id,
    tier,
    stopped_at as caught_at,
    stopped_with,
    fate,
    reviewed_at,
    fate in ('approved', 'released') as is_released
from {{ ref('int_versions_stopped') }}
where reason = 'injection'
order by version_id desc
