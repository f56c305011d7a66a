select
    sources.source_id,
    sources.kind,
    sources.tier,
    sources.category,
    sources.is_enabled,
    sources.is_https,
    sources.probation_until,
    sources.probation_until <= {{ calendar_day(as_of()) }} as is_probation_over,
    {%- for name in ['history_days', 'fetch_day_count', 'fetch_count', 'failure_count', 'trouble_days', 'down_days'] %}
    coalesce(fetches.{{ name }}, 0) as {{ name }},
    {%- endfor %}
    {{ share('fetches.fetch_count - fetches.failure_count', 'fetches.fetch_count') }} as fetch_success_rate,
    fetches.last_cause,
    faults.* exclude (source_id), -- noqa: RF02
    reliance.* exclude (source_id), -- noqa: RF02
    coalesce(
        fetches.history_days >= {{ var('min_history_days') }}
        and fetches.fetch_day_count >= {{ var('min_history_fetch_days') }}
        and fetches.fetch_count > 0, false
    ) as has_history,
    {{ var('quarter_days') }} as window_days,
    {{ as_of() }} as as_of
from {{ ref('stg_sources') }} as sources
left join {{ ref('int_quarter_fetches') }} as fetches on sources.source_id = fetches.source_id
inner join {{ ref('int_quarter_faults') }} as faults on sources.source_id = faults.source_id
inner join {{ ref('int_quarter_reliance') }} as reliance on sources.source_id = reliance.source_id
where sources.is_listed and sources.kind != 'added'
order by sources.source_id
