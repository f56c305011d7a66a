{% set days = var('health_window_days') %}

with goals (position, target_id, label, unit, direction, goal, window_days) as (
    values
    (1, 'fetch_success', 'Fetch success', 'share', 'above', {{ var('min_fetch_success_rate') }}, {{ days }}),
    (2, 'verified_pass', 'Verified pass rate', 'share', 'above', {{ var('min_verified_pass_rate') }}, {{ days }}),
    (3, 'review_load', 'Review items', 'count', 'under', {{ var('max_review_items_per_week') }}, 7),
    (4, 'fresh_content', 'Fresh content', 'share', 'above', {{ var('min_fresh_share') }}, null),
    (5, 'vetting_time', 'Vetting time', 'seconds', 'under', {{ var('max_vetting_s_per_version') }}, {{ days }}),
    (6, 'injections_caught', 'Injections caught', 'count', null, null, {{ days }}),
    (7, 'injections_released', 'Injections released', 'count', null, null, {{ days }}),
    (8, 'empty_pillars', 'Pillars with no source', 'count', null, null, null)
),

-- What the system first made of a version: an operator's later approval does not undo the interruption.
first_decisions as (
    select *
    from {{ ref('stg_decisions') }}
    qualify row_number() over (partition by version_id order by decision_id) = 1
),

recent_injections as (
    select *
    from {{ ref('injections') }}
    where {{ in_last_days('caught_at', days) }}
),

measures (target_id, measured) as (
    select
        'fetch_success',
        {{ share('sum(success_count)', 'sum(fetch_count)') }}
    from {{ ref('source_health') }}
    where is_enabled
    union all
    select
        'verified_pass',
        avg((outcome = 'admit')::int)
    from first_decisions
    where tier = 'verified' and decided_by = 'system' and {{ in_last_days('decided_at', days) }}
    union all
    select
        'review_load',
        count(distinct versions.document_id)
    from {{ ref('stg_decisions') }} as decisions
    inner join {{ ref('stg_versions') }} as versions on decisions.version_id = versions.version_id
    where decisions.outcome = 'hold' and {{ in_last_days('decisions.decided_at', 7) }}
    union all
    select
        'fresh_content',
        avg(is_fresh::int)
    from {{ ref('freshness') }}
    union all
    select
        'vetting_time',
        {{ share('sum(duration_s)', 'count(distinct version_id)') }}
    from {{ ref('stg_stage_results') }}
    where outcome != 'error' and {{ in_last_days('finished_at', days) }}
    union all
    select
        'injections_caught',
        count(*)
    from recent_injections
    union all
    select
        'injections_released',
        count(*) filter (where is_released)
    from recent_injections
    union all
    select
        'empty_pillars',
        count(*) filter (where source_count = 0)
    from {{ ref('sources_by_pillar') }}
)

select
    goals.* replace (goals.goal::double as goal),
    measures.measured,
    case goals.direction
        when 'above' then measures.measured > goals.goal
        when 'under' then measures.measured < goals.goal
    end as is_met,
    {{ as_of() }} as as_of
from goals
inner join measures on goals.target_id = measures.target_id
order by goals.position
