with versions as (
    select
        versions.*,
        documents.source_id,
        assessed.allow_list_outcome,
        assessed.sanitise_outcome,
        assessed.bias_outcome,
        assessed.fact_check_outcome,
        -- A quarantine takes back what was served, but no stage stopped it.
        served.first_served_at is not null and versions.status in ('admitted', 'withdrawn') as got_through
    from {{ ref('stg_versions') }} as versions
    inner join {{ ref('stg_documents') }} as documents on versions.document_id = documents.document_id
    left join {{ ref('int_versions_assessed') }} as assessed on versions.version_id = assessed.version_id
    left join {{ ref('int_versions_served') }} as served on versions.version_id = served.version_id
)

-- Every stage scans every version, so the step that stopped one is the step that gave the reason.
select
    version_id,
    source_id,
    document_id,
    fetched_at,
    case
        when status = 'admitted' or got_through then 6
        when status = 'undecided'
            then case
                when coalesce(allow_list_outcome, 'error') = 'error' or set_aside_by = 'allow_list' then 1
                when coalesce(sanitise_outcome, 'error') = 'error' or set_aside_by = 'sanitise' then 2
                when coalesce(bias_outcome, 'error') = 'error' or set_aside_by = 'bias' then 3
                when coalesce(fact_check_outcome, 'error') = 'error' or set_aside_by = 'fact_check' then 4
                else 5
            end
        when reason = 'blocked' then 1
        when reason = 'injection' then 2
        when reason in ('bias', 'unassessed') then 3
        when reason = 'contradicted' then 4
        else 5
    end as last_step_number,
    case
        when got_through then 'passed'
        when status in ('admitted', 'undecided') then 'waiting'
        when status = 'held' then 'held'
        else 'rejected'
    end as fate
from versions
