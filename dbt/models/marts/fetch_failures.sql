select
    fetches.source_id,
    coalesce(fetches.cause, 'unknown') as cause,
    count(*) as failed_count,
    count(distinct fetches.document_id) as document_count,
    min(fetches.fetched_at) as first_failed_at,
    max(fetches.fetched_at) as last_failed_at
from {{ ref('stg_fetches') }} as fetches
-- Visits during an outage of our own are not staged, so their failures drop out here.
semi join {{ ref('stg_source_fetches') }} as visits
    on fetches.run_id = visits.run_id and fetches.source_id = visits.source_id
where fetches.outcome = 'failed' and {{ in_last_days('fetches.fetched_at', var('health_window_days')) }}
group by all
order by failed_count desc, fetches.source_id asc, cause asc
