with last_decisions as (
    select *
    from {{ ref('stg_decisions') }}
    qualify row_number() over (partition by version_id order by decision_id desc) = 1
)

select
    versions.version_id,
    documents.source_id,
    versions.document_id,
    versions.version_number,
    versions.tier,
    sources.pillar,
    versions.content_hash,
    versions.run_id,
    versions.fetched_at,
    versions.published_at,
    versions.edited_by,
    assessed.allow_list_outcome,
    assessed.sanitise_outcome,
    assessed.bias_outcome,
    assessed.fact_check_outcome,
    assessed.bias_score,
    assessed.fact_check_confidence,
    assessed.finding_count,
    assessed.claim_count,
    assessed.contradicted_claim_count,
    versions.status,
    versions.reason,
    last_decisions.decided_by,
    last_decisions.decider_name,
    last_decisions.decided_at,
    served.first_served_at,
    coalesce(served.is_served, false) as is_served
from {{ ref('stg_versions') }} as versions
inner join {{ ref('stg_documents') }} as documents on versions.document_id = documents.document_id
inner join {{ ref('stg_sources') }} as sources on documents.source_id = sources.source_id
left join {{ ref('int_versions_assessed') }} as assessed on versions.version_id = assessed.version_id
left join {{ ref('int_versions_served') }} as served on versions.version_id = served.version_id
left join last_decisions on versions.version_id = last_decisions.version_id
order by versions.version_id desc
