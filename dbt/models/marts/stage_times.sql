with windows as (
    select unnest({{ var('funnel_windows_days') }}) as window_days
),

stages (step_number, stage) as (
    values (1, 'allow_list'), (2, 'sanitise'), (3, 'bias'), (4, 'fact_check'), (5, 'review')
)

select
    windows.window_days,
    stages.step_number,
    stages.stage,
    count(*) as version_count,
    avg(results.duration_s) as mean_s,
    quantile_cont(results.duration_s, 0.95) as p95_s,
    max(results.duration_s) as max_s,
    avg(results.duration_s) / {{ var('max_vetting_s_per_version') }} as budget_share
from {{ ref('stg_stage_results') }} as results
inner join stages on results.stage = stages.stage
inner join windows on {{ in_last_days('results.finished_at', 'windows.window_days') }}
where results.outcome != 'error'
group by windows.window_days, stages.step_number, stages.stage
order by windows.window_days, stages.step_number
