select
    versions.window_days,
    versions.source_id,
    findings.stage,
    findings.code,
    findings.effect,
    count(*) as finding_count,
    count(distinct findings.version_id) as version_count
from {{ ref('stg_findings') }} as findings
inner join {{ ref('funnel_versions') }} as versions on findings.version_id = versions.version_id
group by versions.window_days, versions.source_id, findings.stage, findings.code, findings.effect
order by versions.window_days asc, finding_count desc, versions.source_id asc, findings.code asc
