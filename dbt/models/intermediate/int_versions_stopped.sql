with decisions as (
    select
        *,
        min(decision_id) filter (where outcome in ('hold', 'reject') and decided_by = 'system')
            over (partition by version_id) as stop_id
    from {{ ref('stg_decisions') }}
),

stopped as (
    select
        version_id,
        arg_min(outcome, decision_id) as stopped_with,
        arg_min(reason, decision_id) as reason,
        min(decided_at) as stopped_at,
        arg_max(outcome, decision_id) as last_outcome,
        arg_max(decided_by, decision_id) as last_decided_by,
        max(decided_at) as last_decided_at
    from decisions
    -- A later withdrawal says nothing of whether the stop was right.
    where decision_id >= stop_id and outcome != 'withdraw'
    group by version_id
),

settled as (
    select
        stopped.*,
        documents.source_id,
        versions.document_id,
        versions.tier,
        case
            when stopped.last_outcome = 'admit' and stopped.last_decided_by = 'operator' then 'approved'
            when stopped.last_outcome = 'admit' then 'released'
            when stopped.last_outcome = 'reject' then 'rejected'
            when versions.replaced_at is not null or versions.status != 'held' or documents.state != 'active'
                then 'lapsed'
            else 'waiting'
        end as fate
    from stopped
    inner join {{ ref('stg_versions') }} as versions on stopped.version_id = versions.version_id
    inner join {{ ref('stg_documents') }} as documents on versions.document_id = documents.document_id
)

select
    version_id,
    source_id,
    document_id,
    tier,
    stopped_with,
    reason,
    stopped_at,
    fate,
    case when last_decided_by = 'operator' and last_outcome != 'hold' then last_decided_at end as reviewed_at
from settled
