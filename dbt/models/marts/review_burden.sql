select
    date_trunc('week', {{ calendar_day('stopped_at') }})::date as week_began_on,
    source_id,
    reason,
    count(distinct document_id) as item_count,
    count(*) as held_count,
    {%- for fate in ['approved', 'rejected', 'released', 'lapsed', 'waiting'] %}
    count(*) filter (where fate = '{{ fate }}') as {{ fate }}_count,
    {%- endfor %}
    median(epoch(reviewed_at - stopped_at)) / 3600 as median_wait_hours
from {{ ref('int_versions_stopped') }}
where stopped_with = 'hold'
group by all
order by week_began_on desc, source_id asc, reason asc
