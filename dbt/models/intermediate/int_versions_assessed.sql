{% set stages = ['allow_list', 'sanitise', 'bias', 'fact_check'] %}

with stages as (
    select
        version_id,
        {%- for stage in stages %}
        max(outcome) filter (where stage = '{{ stage }}') as {{ stage }}_outcome,
        {%- endfor %}
        max(bias_score) filter (where stage = 'bias') as bias_score
    from {{ ref('stg_stage_results') }}
    group by version_id
),

findings as (
    select
        version_id,
        count(*) as finding_count
    from {{ ref('stg_findings') }}
    group by version_id
),

claims as (
    select
        version_id,
        count(*) as claim_count,
        count(*) filter (where verdict = 'contradicted') as contradicted_claim_count,
        avg(confidence) as fact_check_confidence
    from {{ ref('stg_claims') }}
    group by version_id
)

select
    stages.*,
    claims.fact_check_confidence,
    coalesce(findings.finding_count, 0) as finding_count,
    coalesce(claims.claim_count, 0) as claim_count,
    coalesce(claims.contradicted_claim_count, 0) as contradicted_claim_count
from stages
left join findings on stages.version_id = findings.version_id
left join claims on stages.version_id = claims.version_id
