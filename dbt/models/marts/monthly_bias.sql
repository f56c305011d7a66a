select
    date_trunc('month', {{ calendar_day('fetched_at') }})::date as month_began_on,
    source_id,
    {%- for score in ['bias', 'political', 'emotional', 'logical', 'quality'] %}
    avg({{ score }}_score) as mean_{{ score }}_score,
    {%- endfor %}
    count(*) as version_count,
    count(*) filter (where bias_score > {{ bias_threshold() }}) as high_bias_count
from {{ ref('int_versions_scored') }}
where bias_score is not null
group by all
order by month_began_on desc, source_id asc
