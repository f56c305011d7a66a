-- A block takes effect at the next read, while the version's interval is still open.
select
    intervals.version_id,
    min(intervals.started_at) as first_served_at,
    bool_or(intervals.ended_at is null and not documents.is_blocked and sources.tier != 'blocked') as is_served
from {{ ref('stg_service_intervals') }} as intervals
inner join {{ ref('stg_versions') }} as versions on intervals.version_id = versions.version_id
inner join {{ ref('stg_documents') }} as documents on versions.document_id = documents.document_id
inner join {{ ref('stg_sources') }} as sources on documents.source_id = sources.source_id
group by intervals.version_id
