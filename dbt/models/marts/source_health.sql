with source_fetches as (
    select
        *,
        {{ in_last_days('fetched_at', var('health_window_days')) }} as is_recent,
        max(source_fetch_id) filter (where is_success) over (partition by source_id) as last_success_id
    from {{ ref('stg_source_fetches') }}
),

reliability as (
    select
        source_id,
        count(*) filter (where is_recent) as fetch_count,
        count(*) filter (where is_recent and is_success) as success_count,
        count(*) filter (where source_fetch_id > coalesce(last_success_id, 0)) as failures_in_a_row,
        max(fetched_at) as last_fetched_at,
        arg_max_null(cause, source_fetch_id) as last_cause
    from source_fetches
    group by source_id
),

content as (
    select
        source_id,
        count(*) as served_count,
        count(*) filter (where not is_fresh) as stale_count,
        avg(is_fresh::int) as fresh_share
    from {{ ref('freshness') }}
    group by source_id
),

measured as (
    select
        sources.source_id,
        sources.kind,
        sources.tier,
        sources.pillar,
        sources.frequency,
        sources.is_enabled,
        reliability.last_fetched_at,
        sources.last_succeeded_at,
        reliability.last_cause,
        coalesce(reliability.fetch_count, 0) as fetch_count,
        coalesce(reliability.success_count, 0) as success_count,
        {{ share('reliability.success_count', 'reliability.fetch_count') }} as fetch_success_rate,
        coalesce(reliability.failures_in_a_row, 0) as failures_in_a_row,
        sources.backlog_count,
        coalesce(content.served_count, 0) as served_count,
        coalesce(content.stale_count, 0) as stale_count,
        content.fresh_share
    from {{ ref('stg_sources') }} as sources
    left join reliability on sources.source_id = reliability.source_id
    left join content on sources.source_id = content.source_id
)

select
    *,
    case
        when not is_enabled then 'disabled'
        when last_fetched_at is null then 'new'
        when failures_in_a_row > 0 then 'failing'
        when fresh_share <= {{ var('min_fresh_share') }} then 'stale'
        -- One failure is bad luck, however few the fetches.
        when fetch_success_rate <= {{ var('min_fetch_success_rate') }} and fetch_count - success_count > 1 then 'flaky'
        else 'healthy'
    end as status,
    {{ as_of() }} as as_of
from measured
order by source_id
