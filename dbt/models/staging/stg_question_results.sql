select
    id as result_id,
    question_id,
    run_id,
    evaluated_at,
    outcome,
    cause,
    document_id,
    version as version_number
from {{ source('vouch', 'question_results') }}
