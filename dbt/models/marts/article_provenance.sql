with citations as (
    select
        revision_id,
        version_id,
        count(*) as citation_count
    from {{ ref('stg_article_citations') }}
    group by revision_id, version_id
)

select
    articles.article_id,
    provenance.version_id,
    articles.kind as article_kind,
    articles.revision_number,
    articles.input_hash,
    articles.compiled_at,
    provenance.source_id,
    provenance.document_id,
    provenance.tier,
    provenance.content_hash,
    provenance.is_served,
    citations.citation_count,
    citations.citation_count / sum(citations.citation_count) over (partition by articles.article_id) as citation_share
from {{ ref('stg_article_revisions') }} as articles
inner join citations on articles.revision_id = citations.revision_id
inner join {{ ref('provenance') }} as provenance on citations.version_id = provenance.version_id
where articles.is_current
order by articles.article_id asc, citations.citation_count desc, provenance.version_id asc
