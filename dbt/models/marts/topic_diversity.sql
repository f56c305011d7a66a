with members as (
    select
        members.topic_id,
        documents.source_id,
        sources.tier,
        coalesce(documents.original_document_id, documents.document_id) as text_id,
        documents.original_document_id is not null as is_copy
    from {{ ref('stg_topic_members') }} as members
    inner join {{ ref('stg_documents') }} as documents on members.document_id = documents.document_id
    inner join {{ ref('stg_sources') }} as sources on documents.source_id = sources.source_id
    semi join {{ ref('freshness') }} as served on members.document_id = served.document_id
    where not members.is_stray
),

-- Copies never corroborate each other, so a text counts once, for its original's source where that is served.
texts as (
    select *
    from members
    qualify row_number() over (partition by topic_id, text_id order by is_copy, source_id) = 1
),

shares as (
    select
        topic_id,
        source_id,
        tier,
        count(*) as document_count
    from texts
    group by topic_id, source_id, tier
)

select
    topic_id,
    sum(document_count)::bigint as document_count,
    count(*) as source_count,
    count(*) filter (where tier = 'verified') as verified_source_count,
    first(source_id order by document_count desc, source_id asc) as main_source_id,
    max(document_count) / sum(document_count) as main_source_share,
    case
        when count(*) = 1 then 'single_source'
        when count(*) < {{ var('min_sources_per_topic') }} then 'few_sources'
        else 'diverse'
    end as status
from shares
group by topic_id
order by source_count asc, document_count desc, topic_id asc
