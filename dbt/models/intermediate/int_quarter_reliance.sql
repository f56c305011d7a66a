with served as (
    select
        versions.version_id,
        documents.document_id,
        documents.source_id,
        scored.bias_score
    from {{ ref('int_versions_served') }} as service
    inner join {{ ref('stg_versions') }} as versions on service.version_id = versions.version_id
    inner join {{ ref('stg_documents') }} as documents on versions.document_id = documents.document_id
    left join {{ ref('int_versions_scored') }} as scored on service.version_id = scored.version_id
    where service.is_served
),

holdings as (
    select
        source_id,
        count(*) as served_count,
        avg(bias_score) as served_bias_score
    from served
    group by source_id
),

articles as (
    select
        served.source_id,
        count(distinct revisions.article_id) as article_count
    from {{ ref('stg_article_citations') }} as citations
    inner join {{ ref('stg_article_revisions') }} as revisions on citations.revision_id = revisions.revision_id
    inner join served on citations.version_id = served.version_id
    where revisions.is_current
    group by served.source_id
),

quotes as (
    select
        documents.source_id,
        count(*) as quoted_count
    from {{ ref('stg_reads') }} as reads
    inner join {{ ref('stg_versions') }} as versions on reads.version_id = versions.version_id
    inner join {{ ref('stg_documents') }} as documents on versions.document_id = documents.document_id
    where reads.manner = 'quoted' and {{ in_last_days('reads.read_at', var('quarter_days')) }}
    group by documents.source_id
),

-- A disabled source brings a topic nothing new, so it does not count as a second one.
sole_sources as (
    select
        members.topic_id,
        min(served.source_id) as source_id
    from {{ ref('stg_topic_members') }} as members
    inner join served on members.document_id = served.document_id
    inner join {{ ref('stg_sources') }} as sources on served.source_id = sources.source_id
    where sources.is_enabled and not members.is_stray
    group by members.topic_id
    having count(distinct served.source_id) = 1
),

sole_topics as (
    select
        source_id,
        string_agg(topic_id, ' ' order by topic_id) as sole_topic_ids
    from sole_sources
    group by source_id
)

select
    sources.source_id,
    coalesce(holdings.served_count, 0) as served_count,
    holdings.served_bias_score,
    coalesce(articles.article_count, 0) as article_count,
    coalesce(quotes.quoted_count, 0) as quoted_count,
    sole_topics.sole_topic_ids
from {{ ref('stg_sources') }} as sources
left join holdings on sources.source_id = holdings.source_id
left join articles on sources.source_id = articles.source_id
left join quotes on sources.source_id = quotes.source_id
left join sole_topics on sources.source_id = sole_topics.source_id
