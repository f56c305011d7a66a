with asked as (
    select
        coalesce(topic_id, 'none') as topic_id,
        count(*) as gap_count
    from {{ ref('stg_gaps') }}
    where {{ in_last_days('asked_at', var('quarter_days')) }}
    group by coalesce(topic_id, 'none')
)

select
    asked.topic_id,
    asked.gap_count,
    coalesce(diversity.source_count, 0) as source_count,
    asked.gap_count >= {{ var('min_gap_questions') }} as needs_source
from asked
left join {{ ref('topic_diversity') }} as diversity on asked.topic_id = diversity.topic_id
order by asked.gap_count desc, asked.topic_id asc
