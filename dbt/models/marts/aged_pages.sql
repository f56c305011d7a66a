with judged as (
    select
        documents.source_id,
        served.document_id,
        served.version_id,
        served.is_contradicted,
        served.is_superseded,
        served.review_due_on,
        coalesce(served.review_due_on < {{ calendar_day(as_of()) }}, false) as is_overdue
    from {{ ref('stg_served') }} as served
    inner join {{ ref('stg_documents') }} as documents on served.document_id = documents.document_id
)

select
    *,
    {{ as_of() }} as as_of
from judged
where is_contradicted or is_superseded or is_overdue
order by source_id, document_id
