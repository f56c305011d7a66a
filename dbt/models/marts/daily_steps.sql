select
    {{ calendar_day('started_at') }} as ran_on,
    step,
    count(distinct run_id) as run_count,
    count(*) filter (where is_failed) as failed_count,
    sum(duration_s) as duration_s
from {{ ref('stg_step_runs') }}
group by all
order by ran_on desc, step asc
