with served as (
    select
        documents.document_id,
        documents.source_id,
        versions.version_id,
        sources.frequency,
        versions.fetched_at as changed_at,
        case
            -- Later fetches find the newer text, so they say nothing for the version that stays in service.
            when versions.replaced_at is not null then versions.replaced_at
            -- An entry that has scrolled off a working feed is not asked for again, and has not gone stale.
            when sources.kind in ('feed', 'arxiv') and not documents.is_failing
                then greatest(sources.last_succeeded_at, documents.confirmed_at, versions.fetched_at)
            else greatest(documents.confirmed_at, versions.fetched_at)
        end as confirmed_at,
        sources.days_between_fetches * {{ var('fresh_within_periods') }} as fresh_for_days
    from {{ ref('int_versions_served') }} as service
    inner join {{ ref('stg_versions') }} as versions on service.version_id = versions.version_id
    inner join {{ ref('stg_documents') }} as documents on versions.document_id = documents.document_id
    inner join {{ ref('stg_sources') }} as sources on documents.source_id = sources.source_id
    where service.is_served
),

aged as (
    select
        *,
        {{ calendar_day(as_of()) }} - {{ calendar_day('confirmed_at') }} as age_days
    from served
)

select
    *,
    age_days <= fresh_for_days as is_fresh,
    {{ as_of() }} as as_of
from aged
order by age_days desc, document_id asc
