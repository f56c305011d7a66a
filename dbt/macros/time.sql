{# The moment of the export. Models measure from it and never read the clock, so a build can be repeated. #}
{% macro as_of() -%}
    (select snapshot.as_of from {{ ref('stg_snapshot') }} as snapshot)
{%- endmacro %}

{# True for a time in the days that end at the export. The earlier bound is left out, so windows tile. #}
{% macro in_last_days(time, days) -%}
    (
        {{ time }} > (select snapshot.as_of from {{ ref('stg_snapshot') }} as snapshot) - to_days({{ days }})
        and {{ time }} <= (select snapshot.as_of from {{ ref('stg_snapshot') }} as snapshot)
    )
{%- endmacro %}

{# The calendar day of a UTC time, in the workspace's time zone. #}
{% macro calendar_day(time) -%}
    timezone((select snapshot.time_zone from {{ ref('stg_snapshot') }} as snapshot), timezone('UTC', {{ time }}))::date
{%- endmacro %}
