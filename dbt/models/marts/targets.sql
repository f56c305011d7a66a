{% set window_days = var('health_window_days') %}

with fetch_success as (
    select {{ share('sum(success_count)', 'sum(fetch_count)') }} as measured
    from {{ ref('source_health') }}
    where is_enabled
),

-- What the system first made of a version: an operator's later approval does not undo the interruption.
first_decisions as (
    select *
    from {{ ref('stg_decisions') }}
    qualify row_number() over (partition by version_id order by decision_id) = 1
),

verified_pass as (
    select avg((outcome = 'admit')::int) as measured
    from first_decisions
    where tier = 'verified' and decided_by = 'system' and {{ in_last_days('decided_at', window_days) }}
),

review_load as (
    select count(distinct versions.document_id) as measured
    from {{ ref('stg_decisions') }} as decisions
    inner join {{ ref('stg_versions') }} as versions on decisions.version_id = versions.version_id
    where decisions.outcome = 'hold' and {{ in_last_days('decisions.decided_at', 7) }}
),

fresh_content as (
    select avg(is_fresh::int) as measured
    from {{ ref('freshness') }}
),

targets (position, target_id, label, unit, direction, goal, window_days, measured) as (
    select 1, 'fetch_success', 'Fetch success', 'share', 'above', {{ var('min_fetch_success_rate') }},
        {{ window_days }}, measured
    from fetch_success
    union all
    select 2, 'verified_pass', 'Verified pass rate', 'share', 'above', {{ var('min_verified_pass_rate') }},
        {{ window_days }}, measured
    from verified_pass
    union all
    select 3, 'review_load', 'Review items', 'count', 'under', {{ var('max_review_items_per_week') }}, 7, measured
    from review_load
    union all
    select 4, 'fresh_content', 'Fresh content', 'share', 'above', {{ var('min_fresh_share') }}, null, measured
    from fresh_content
)

select
    * replace (goal::double as goal),
    case direction when 'above' then measured > goal else measured < goal end as is_met,
    {{ as_of() }} as as_of
from targets
order by position
