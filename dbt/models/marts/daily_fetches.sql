select
    {{ calendar_day('fetched_at') }} as fetched_on,
    source_id,
    {%- for outcome in ['new', 'changed', 'unchanged', 'failed', 'gone', 'refused'] %}
    count(*) filter (where outcome = '{{ outcome }}') as {{ outcome }}_count,
    {%- endfor %}
    sum(size_bytes)::bigint as size_bytes,
    sum(duration_s) as duration_s
from {{ ref('stg_fetches') }}
group by all
order by fetched_on desc, source_id asc
