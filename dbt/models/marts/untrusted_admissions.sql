with approvals as (
    select *
    from {{ ref('stg_decisions') }}
    where outcome = 'admit' and tier = 'untrusted'
    qualify row_number() over (partition by version_id order by decision_id desc) = 1
),

uses as (
    select
        version_id,
        count(*) filter (where manner = 'quoted') as quoted_count,
        count(*) filter (where manner = 'opened') as opened_count
    from {{ ref('stg_reads') }}
    where {{ in_last_days('read_at', var('quarter_days')) }}
    group by version_id
)

select
    approvals.version_id,
    versions.document_id,
    documents.source_id,
    approvals.decider_name,
    approvals.decided_at as admitted_at,
    coalesce(service.is_served, false) as is_served,
    coalesce(uses.quoted_count, 0) as quoted_count,
    coalesce(uses.opened_count, 0) as opened_count
from approvals
inner join {{ ref('stg_versions') }} as versions on approvals.version_id = versions.version_id
inner join {{ ref('stg_documents') }} as documents on versions.document_id = documents.document_id
left join {{ ref('int_versions_served') }} as service on approvals.version_id = service.version_id
left join uses on approvals.version_id = uses.version_id
where
    service.is_served
    or uses.version_id is not null
    or {{ in_last_days('approvals.decided_at', var('quarter_days')) }}
order by quoted_count desc, opened_count desc, approvals.version_id desc
