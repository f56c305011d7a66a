with windows as (
    select unnest({{ var('funnel_windows_days') }}) as window_days
)

select
    windows.window_days,
    progress.*
from {{ ref('int_version_progress') }} as progress
inner join windows on {{ in_last_days('progress.fetched_at', 'windows.window_days') }}
order by windows.window_days asc, progress.version_id desc
