{% set statuses = ['answered', 'unknown', 'ambiguous'] %}
{% set origins = ['retrieved', 'inferred', 'user_provided', 'suggestion'] %}

with questions as (
    select
        {{ calendar_day('asked_at') }} as asked_on,
        door,
        count(*) as question_count,
        {%- for status in statuses %}
        count(*) filter (where status = '{{ status }}') as {{ status }}_count,
        {%- endfor %}
        {%- for origin in origins %}
        sum({{ origin }}_count)::bigint as {{ origin }}_count,
        {%- endfor %}
        median(retrieval_ms) as median_retrieval_ms,
        quantile_cont(retrieval_ms, 0.95) as p95_retrieval_ms,
        avg(relevance) as mean_relevance,
        avg(confidence) as mean_confidence
    from {{ ref('stg_queries') }}
    group by all
)

-- A turn that is asked before midnight may be saved after it.
select
    coalesce(questions.asked_on, saves.saved_on) as asked_on,
    coalesce(questions.door, saves.door) as door,
    {%- for count in ['question'] + statuses + origins %}
    coalesce(questions.{{ count }}_count, 0) as {{ count }}_count,
    {%- endfor %}
    questions.median_retrieval_ms,
    questions.p95_retrieval_ms,
    questions.mean_relevance,
    questions.mean_confidence,
    coalesce(saves.saved_count, 0) as saved_count
from questions
full join {{ ref('stg_saves') }} as saves on questions.asked_on = saves.saved_on and questions.door = saves.door
order by asked_on desc, door asc
