{% set quarter_days = var('quarter_days') %}

-- A change of tier has answered what came before it, so the same faults never demote twice.
with retierings as (
    select
        source_id,
        max(changed_at) as retiered_at
    from {{ ref('stg_source_changes') }}
    where is_retiered
    group by source_id
),

versions as (
    select
        scored.source_id,
        scored.bias_score,
        stopped.reason,
        {{ in_last_days('scored.fetched_at', quarter_days) }} as is_recent,
        {{ in_last_days('scored.fetched_at', quarter_days // 2) }} as is_late,
        stopped.fate in ('rejected', 'lapsed', 'waiting') as is_kept_out,
        stopped.fate = 'rejected' and stopped.reviewed_at is not null as is_rejected_on_review
    from {{ ref('int_versions_scored') }} as scored
    left join {{ ref('int_versions_stopped') }} as stopped on scored.version_id = stopped.version_id
    left join retierings on scored.source_id = retierings.source_id
    where
        (retierings.retiered_at is null or scored.fetched_at > retierings.retiered_at)
        and {{ in_last_days('scored.fetched_at', quarter_days + var('drift_baseline_days')) }}
),

faults as (
    select
        source_id,
        count(*) filter (where is_recent) as version_count,
        count(*) filter (where is_recent and is_kept_out and reason = 'injection') as injection_count,
        count(*) filter (where is_recent and is_kept_out and reason = 'contradicted') as contradicted_count,
        count(*) filter (
            where is_recent and is_kept_out and reason not in ('injection', 'contradicted')
            and (reason = 'bias' or is_rejected_on_review)
        ) as rejected_count,
        count(bias_score) filter (where not is_late) as earlier_scored_count,
        avg(bias_score) filter (where not is_late) as earlier_bias_score,
        count(bias_score) filter (where is_late) as late_scored_count,
        avg(bias_score) filter (where is_late) as late_bias_score
    from versions
    group by source_id
),

flags as (
    select
        flags.source_id,
        count(*) as flag_count
    from {{ ref('stg_flags') }} as flags
    left join retierings on flags.source_id = retierings.source_id
    where
        (retierings.retiered_at is null or flags.flagged_at > retierings.retiered_at)
        and {{ in_last_days('flags.flagged_at', quarter_days) }}
    group by flags.source_id
)

select
    sources.source_id,
    {%- for count in ['version', 'injection', 'contradicted', 'rejected', 'earlier_scored', 'late_scored'] %}
    coalesce(faults.{{ count }}_count, 0) as {{ count }}_count,
    {%- endfor %}
    faults.earlier_bias_score,
    faults.late_bias_score,
    coalesce(flags.flag_count, 0) as flag_count,
    date_diff('day', coalesce(retierings.retiered_at, sources.added_at), {{ as_of() }}) as tier_days
from {{ ref('stg_sources') }} as sources
left join retierings on sources.source_id = retierings.source_id
left join faults on sources.source_id = faults.source_id
left join flags on sources.source_id = flags.source_id
