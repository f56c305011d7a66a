select provenance.version_id
from {{ ref('provenance') }} as provenance
anti join {{ ref('stg_decisions') }} as decisions
    on provenance.version_id = decisions.version_id and decisions.outcome = 'admit'
where provenance.first_served_at is not null
