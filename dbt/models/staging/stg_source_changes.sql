select
    id as change_id,
    source_id,
    changed_at,
    retiered as is_retiered,
    restarted as is_restarted
from {{ source('vouch', 'source_changes') }}
