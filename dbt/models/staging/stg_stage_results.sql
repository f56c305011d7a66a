select
    version_id,
    stage,
    outcome,
    rules,
    duration_s,
    finished_at,
    leaning,
    overall as bias_score,
    political as political_score,
    emotional as emotional_score,
    logical as logical_score,
    quality as quality_score
from {{ source('vouch', 'stage_results') }}
