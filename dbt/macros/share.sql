{# A share of nothing is unknown, which is neither 0 nor 1. #}
{% macro share(part, whole) -%}
    ({{ part }}) / nullif({{ whole }}, 0)
{%- endmacro %}
