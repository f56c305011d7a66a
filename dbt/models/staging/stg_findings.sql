select
    id as finding_id,
    version_id,
    stage,
    code,
    effect
from {{ source('vouch', 'findings') }}
