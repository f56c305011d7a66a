select
    scored.leaning,
    count(*) as document_count,
    count(*) / sum(count(*)) over () as document_share,
    count(*) filter (where scored.bias_score > {{ bias_threshold() }}) as high_bias_count,
    {%- for score in ['bias', 'political', 'emotional', 'logical', 'quality'] %}
    avg(scored.{{ score }}_score) as mean_{{ score }}_score,
    {%- endfor %}
    count(distinct scored.source_id) as source_count
from {{ ref('int_versions_scored') }} as scored
inner join {{ ref('int_versions_served') }} as service on scored.version_id = service.version_id
where service.is_served
group by scored.leaning
order by list_position(['far-left', 'left', 'center', 'right', 'far-right', 'neutral', 'unsure'], scored.leaning)
