{% set window_days = var('use_window_days') %}

with uses as (
    select
        versions.source_id,
        {%- for manner in ['listed', 'quoted', 'opened'] %}
        count(*) filter (where reads.manner = '{{ manner }}') as {{ manner }}_count,
        {%- endfor %}
        count(distinct versions.document_id) filter (where reads.manner != 'listed') as used_document_count
    from {{ ref('stg_reads') }} as reads
    inner join {{ ref('provenance') }} as versions on reads.version_id = versions.version_id
    where {{ in_last_days('reads.read_at', window_days) }}
    group by versions.source_id
),

flags as (
    select
        source_id,
        count(*) as flag_count
    from {{ ref('stg_flags') }}
    where {{ in_last_days('flagged_at', window_days) }}
    group by source_id
)

select
    sources.source_id,
    sources.tier,
    sources.served_count,
    {%- for count in ['listed', 'quoted', 'opened', 'used_document'] %}
    coalesce(uses.{{ count }}_count, 0) as {{ count }}_count,
    {%- endfor %}
    coalesce(flags.flag_count, 0) as flag_count
from {{ ref('source_health') }} as sources
left join uses on sources.source_id = uses.source_id
left join flags on sources.source_id = flags.source_id
order by quoted_count desc, sources.source_id asc
