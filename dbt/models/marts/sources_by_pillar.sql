with pillars as (
    select unnest({{ var('pillars') }}) as pillar
),

sources as (
    select
        source_id,
        tier,
        served_count,
        coalesce(pillar, 'none') as pillar
    from {{ ref('source_health') }}
    where is_enabled
),

counted as (
    select
        coalesce(pillars.pillar, sources.pillar) as pillar,
        pillars.pillar is not null as is_expected,
        count(sources.source_id) as source_count,
        {%- for tier in ['verified', 'standard', 'untrusted'] %}
        count(*) filter (where sources.tier = '{{ tier }}') as {{ tier }}_count,
        {%- endfor %}
        coalesce(sum(sources.served_count), 0)::bigint as served_count
    from pillars
    full join sources on pillars.pillar = sources.pillar
    group by all
)

select
    *,
    {{ share('source_count', 'sum(source_count) over ()') }} as source_share
from counted
order by source_count desc, pillar asc
