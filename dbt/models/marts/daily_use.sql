select
    {{ calendar_day('asked_at') }} as asked_on,
    door,
    count(*) as question_count,
    {%- for status in ['answered', 'unknown', 'ambiguous'] %}
    count(*) filter (where status = '{{ status }}') as {{ status }}_count,
    {%- endfor %}
    {%- for origin in ['retrieved', 'inferred', 'user_provided', 'suggestion'] %}
    sum({{ origin }}_count)::bigint as {{ origin }}_count,
    {%- endfor %}
    median(retrieval_ms) as median_retrieval_ms,
    quantile_cont(retrieval_ms, 0.95) as p95_retrieval_ms,
    avg(relevance) as mean_relevance,
    avg(confidence) as mean_confidence
from {{ ref('stg_queries') }}
group by all
order by asked_on desc, door asc
