-- Whoever gives a source a new address, or enables it again, has answered its earlier failures.
with restarts as (
    select
        source_id,
        max(changed_at) as restarted_at
    from {{ ref('stg_source_changes') }}
    where is_restarted
    group by source_id
),

fetches as (
    select
        fetches.source_id,
        fetches.source_fetch_id,
        fetches.is_success,
        fetches.cause,
        {{ calendar_day('fetches.fetched_at') }} as fetched_on,
        {{ in_last_days('fetches.fetched_at', var('quarter_days')) }} as is_recent,
        coalesce(max(fetches.source_fetch_id) filter (where fetches.is_success) over by_source, 0) as last_success_id
    from {{ ref('stg_source_fetches') }} as fetches
    left join restarts on fetches.source_id = restarts.source_id
    where restarts.restarted_at is null or fetches.fetched_at >= restarts.restarted_at
    window by_source as (partition by fetches.source_id)
)

select
    source_id,
    max(fetched_on) - min(fetched_on) as history_days,
    count(distinct fetched_on) as fetch_day_count,
    count(*) filter (where is_recent) as fetch_count,
    count(*) filter (where is_recent and not is_success) as failure_count,
    coalesce(
        max(fetched_on) filter (where is_recent and not is_success)
        - min(fetched_on) filter (where is_recent and not is_success), 0
    ) as trouble_days,
    coalesce(max(fetched_on) - min(fetched_on) filter (where source_fetch_id > last_success_id), 0) as down_days,
    arg_max(cause, source_fetch_id) filter (where is_recent and not is_success) as last_cause
from fetches
group by source_id
