select
    saved_on::date as saved_on,
    door,
    turns as saved_count
from {{ source('vouch', 'saves') }}
