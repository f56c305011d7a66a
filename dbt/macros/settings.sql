{# The setting that vetting uses, as the export has it. #}
{% macro bias_threshold() -%}
    (select snapshot.bias_threshold from {{ ref('stg_snapshot') }} as snapshot)
{%- endmacro %}
