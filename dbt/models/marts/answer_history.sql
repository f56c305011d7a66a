select
    results.result_id,
    results.question_id,
    results.evaluated_at,
    results.outcome,
    results.cause,
    documents.source_id,
    results.document_id,
    results.version_number,
    results.outcome != 'right' and coalesce(lag(results.outcome) over asked = 'right', false) as is_newly_lost
from {{ ref('stg_question_results') }} as results
left join {{ ref('stg_documents') }} as documents on results.document_id = documents.document_id
window asked as (partition by results.question_id order by results.result_id)
order by results.result_id desc
