select
    id as source_id,
    kind,
    tier,
    pillar,
    category,
    frequency,
    backlog as backlog_count,
    added_at,
    last_succeeded_at,
    probation_until::date as probation_until,
    https as is_https,
    listed as is_listed,
    enabled and tier != 'blocked' as is_enabled,
    restricted as is_restricted,
    case frequency
        {%- for frequency, days in var('days_between_fetches').items() %}
        when '{{ frequency }}' then {{ days }}
        {%- endfor %}
    end as days_between_fetches
from {{ source('vouch', 'sources') }}
