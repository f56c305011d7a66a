select
    id as decision_id,
    version_id,
    outcome,
    reason,
    warning,
    tier,
    decided_by,
    who as decider_name,
    decided_at,
    undoes_id as undone_decision_id
from {{ source('vouch', 'decisions') }}
