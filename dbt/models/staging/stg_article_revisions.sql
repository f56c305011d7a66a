select
    revisions.id as revision_id,
    revisions.article_id,
    articles.kind,
    revisions.number as revision_number,
    revisions.input_hash,
    revisions.compiled_at,
    coalesce(articles.revision_id = revisions.id, false) as is_current
from {{ source('vouch', 'article_revisions') }} as revisions
inner join {{ source('vouch', 'articles') }} as articles on revisions.article_id = articles.id
