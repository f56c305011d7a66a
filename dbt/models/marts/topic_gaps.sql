select
    coalesce(topic_id, 'none') as topic_id,
    count(*) as gap_count,
    count(*) / sum(count(*)) over () as gap_share
from {{ ref('stg_gaps') }}
where {{ in_last_days('asked_at', var('use_window_days')) }}
group by coalesce(topic_id, 'none')
order by gap_count desc, topic_id asc
