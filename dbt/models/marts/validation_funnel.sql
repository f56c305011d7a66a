with steps (step_number, step) as (
    values (1, 'allow_list'), (2, 'sanitise'), (3, 'bias'), (4, 'fact_check'), (5, 'review'), (6, 'served')
),

fates as (
    select
        versions.window_days,
        versions.source_id,
        steps.step_number,
        steps.step,
        case
            when versions.last_step_number > steps.step_number then 'passed'
            when versions.last_step_number = steps.step_number then versions.fate
        end as fate
    from {{ ref('funnel_versions') }} as versions
    cross join steps
)

select
    window_days,
    source_id,
    step_number,
    step,
    count(fate) as entered_count,
    count(*) filter (where fate = 'passed') as passed_count,
    count(*) filter (where fate = 'held') as held_count,
    count(*) filter (where fate = 'rejected') as rejected_count,
    count(*) filter (where fate = 'waiting') as waiting_count
from fates
group by window_days, source_id, step_number, step
order by window_days, source_id, step_number
