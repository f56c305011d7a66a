select
    as_of,
    time_zone
from {{ source('vouch', 'snapshot') }}
