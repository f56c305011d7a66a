select
    version_id,
    stage,
    outcome,
    rules,
    duration_s,
    finished_at,
    overall as bias_score
from {{ source('vouch', 'stage_results') }}
