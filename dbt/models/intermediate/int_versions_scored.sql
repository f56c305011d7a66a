select
    versions.version_id,
    documents.source_id,
    versions.fetched_at,
    scores.bias_score,
    scores.political_score,
    scores.emotional_score,
    scores.logical_score,
    scores.quality_score,
    case when scores.bias_score is null then 'unassessed' else coalesce(scores.leaning, 'unsure') end as leaning
from {{ ref('stg_stage_results') }} as scores
inner join {{ ref('stg_versions') }} as versions on scores.version_id = versions.version_id
inner join {{ ref('stg_documents') }} as documents on versions.document_id = documents.document_id
-- An operator's edit is not what the source wrote.
where scores.stage = 'bias' and scores.outcome != 'error' and versions.edited_by is null
