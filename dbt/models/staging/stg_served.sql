select
    document_id,
    version_id,
    contradicted as is_contradicted,
    superseded as is_superseded,
    cast(review_due as date) as review_due_on
from {{ source('vouch', 'served') }}
