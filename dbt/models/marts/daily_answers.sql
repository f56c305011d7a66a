with last_of_the_day as (
    select
        {{ calendar_day('evaluated_at') }} as asked_on,
        outcome
    from {{ ref('stg_question_results') }}
    qualify row_number() over (partition by asked_on, question_id order by result_id desc) = 1
)

select
    asked_on,
    count(*) as question_count,
    count(*) filter (where outcome = 'right') as right_count,
    count(*) filter (where outcome = 'missed') as missed_count,
    count(*) filter (where outcome = 'wrong') as wrong_count,
    right_count / question_count as right_share
from last_of_the_day
group by asked_on
order by asked_on desc
