{% set recent_days = var('drift_recent_days') %}

-- Held and rejected versions count: a source that turns is seen first in what was kept out.
with scored as (
    select
        source_id,
        bias_score,
        {{ in_last_days('fetched_at', recent_days) }} as is_recent
    from {{ ref('int_versions_scored') }}
    where bias_score is not null and {{ in_last_days('fetched_at', recent_days + var('drift_baseline_days')) }}
),

compared as (
    select
        source_id,
        count(*) filter (where not is_recent) as baseline_count,
        avg(bias_score) filter (where not is_recent) as baseline_bias_score,
        count(*) filter (where is_recent) as recent_count,
        avg(bias_score) filter (where is_recent) as recent_bias_score
    from scored
    group by source_id
)

select
    *,
    recent_bias_score - baseline_bias_score as drift,
    case
        when least(baseline_count, recent_count) < {{ var('min_drift_versions') }} then 'too_few'
        when recent_bias_score - baseline_bias_score > {{ var('max_bias_drift') }} then 'rising'
        when baseline_bias_score - recent_bias_score > {{ var('max_bias_drift') }} then 'falling'
        else 'steady'
    end as status,
    {{ as_of() }} as as_of
from compared
order by drift desc nulls last, source_id asc
