select
    as_of,
    time_zone,
    bias_threshold
from {{ source('vouch', 'snapshot') }}
