{% set often = var('min_fault_versions') %}
{% set much = var('min_fault_share') %}

with signs as (
    select
        *,
        -- A failed source is retried daily, so one short outage can sink a monthly source's rate.
        fetch_success_rate < {{ var('prune_under_fetch_success') }}
        and failure_count >= {{ var('min_prune_failures') }}
        and trouble_days >= {{ var('min_prune_trouble_days') }} as is_unreliable,
        -- Volume excuses no attack, so these need only be repeated, or be much of what came.
        injection_count >= {{ often }} or injection_count >= greatest(1, {{ much }} * version_count) as has_injections,
        contradicted_count >= greatest({{ often }}, {{ much }} * version_count) as has_contradictions,
        rejected_count >= greatest({{ often }}, {{ much }} * version_count) as has_rejections,
        coalesce(
            least(earlier_scored_count, late_scored_count) >= {{ var('min_drift_versions') }}
            and late_bias_score - earlier_bias_score > {{ var('max_bias_drift') }}
            and late_bias_score > {{ var('min_demotion_bias_score') }}, false
        ) as has_bias_drift,
        flag_count >= greatest({{ var('min_demotion_flags') }}, {{ var('min_demotion_flag_share') }} * quoted_count)
            as has_flags
    from {{ ref('source_quarters') }}
    where is_enabled and has_history
),

reasoned as (
    select
        *,
        concat_ws(
            ' ',
            case when is_unreliable then 'unreliable' end,
            case when is_unreliable and down_days >= {{ var('min_prune_trouble_days') }} then 'down' end,
            {%- for fault in ['injections', 'contradictions', 'rejections', 'bias_drift', 'flags'] %}
            case when has_{{ fault }} then '{{ fault }}' end{{ ',' if not loop.last }}
            {%- endfor %}
        ) as faults,
        injection_count + contradicted_count + rejected_count + flag_count = 0 as is_spotless
    from signs
),

-- Use is no part of a promotion: popularity never raises trust.
decided as (
    select
        *,
        case
            when is_unreliable or (faults != '' and tier = 'untrusted') then 'prune'
            when faults != '' then 'demote'
            when probation_until is not null
                then case
                    when is_probation_over and fetch_success_rate >= {{ var('prune_under_fetch_success') }}
                        then 'end_probation'
                end
            when
                tier = 'standard' and kind != 'folder' and is_spotless and served_count > 0
                and not list_contains({{ var('never_promoted_categories') }}, lower(coalesce(category, '')))
                and least(history_days, tier_days) >= {{ var('min_promotion_days') }}
                -- One failure is bad luck, however few the fetches.
                and (fetch_success_rate >= {{ var('min_promotion_fetch_success') }} or failure_count <= 1)
                and served_bias_score <= {{ var('max_promotion_bias_score') }}
                then 'promote'
        end as proposed_action
    from reasoned
)

select
    source_id,
    proposed_action,
    tier,
    case
        when proposed_action = 'promote' then 'verified'
        when proposed_action = 'demote' and tier = 'verified' then 'standard'
        when proposed_action = 'demote' then 'untrusted'
    end as new_tier,
    case proposed_action when 'promote' then 'steady' when 'end_probation' then 'probation_served' else faults end
        as reasons,
    proposed_action = 'promote' and not is_https as needs_https,
    {{ var('dismissal_days') }} as dismissal_days,
    as_of
from decided
where proposed_action is not null
order by list_position(['demote', 'prune', 'end_probation', 'promote'], proposed_action), source_id
