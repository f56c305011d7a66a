with pillars as (
    select unnest({{ var('pillars') }}) as pillar
),

-- Every reviewer sees these rows, and a pillar's name and size would give a restricted source away.
restricted as (
    select source_id
    from {{ ref('stg_sources') }}
    where is_restricted
),

sources as (
    select
        source_id,
        tier,
        served_count,
        coalesce(pillar, 'none') as pillar
    from {{ ref('source_health') }}
    where is_enabled and source_id not in (select restricted.source_id from restricted)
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
