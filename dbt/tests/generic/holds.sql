{# The condition is false for no row. As in a CHECK constraint, null passes. #}
{% test holds(model, condition) %}

select *
from {{ model }}
where not ({{ condition }})

{% endtest %}
