select
    source_id,
    count(*) as document_count,
    avg(bias_score) as mean_bias_score
from {{ ref('vouch', 'provenance') }}
where is_served
group by source_id
order by document_count desc, source_id asc
