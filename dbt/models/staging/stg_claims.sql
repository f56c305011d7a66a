select
    id as claim_id,
    version_id,
    verdict,
    confidence
from {{ source('vouch', 'claims') }}
