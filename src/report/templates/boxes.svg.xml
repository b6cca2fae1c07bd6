{% extends "plot.svg.xml" %}
{% block marks %}
{% for row in rows %}
<text x="{{ frame.left - 9 }}" y="{{ row.y + 4.5 }}" text-anchor="end">{{ row.label }}</text>
<g fill="{{ row.colour }}" stroke="{{ row.colour }}" stroke-width="1.3">
<path d="M{{ row.low }} {{ row.y - 6 }}v12m0 -6H{{ row.q1 }}M{{ row.high }} {{ row.y - 6 }}v12m0 -6H{{ row.q3 }}" fill="none"/>
<path d="M{{ row.q1 }} {{ row.y - 14 }}H{{ row.q3 }}v28H{{ row.q1 }}z" fill-opacity="0.14"/>
{% for x, y in row.dots %}
<circle cx="{{ x }}" cy="{{ y }}" r="2.2" stroke="none" fill-opacity="0.6"/>
{% endfor %}
<path d="M{{ row.median }} {{ row.y - 14 }}v28" stroke="#111" stroke-width="2"/>
</g>
{% endfor %}
{% endblock %}
