{# The columns identify a row: none of them is null, and no combination comes twice. #}
{% test grain(model, columns) %}

select {{ columns | join(', ') }}
from {{ model }}
group by all
having count(*) > 1 or {{ columns | join(' is null or ') }} is null

{% endtest %}
