{% extends "plot.svg.xml" %}
{% block marks %}
{% include "levels.svg.xml" %}
{% for one in series %}
<polygon points="{% for x, y in one.band %}{{ x }},{{ y }} {% endfor %}" fill="{{ one.colour }}" fill-opacity="0.16"/>
{% endfor %}
<text x="{{ frame.right + 18 }}" y="{{ frame.top + 14 }}" font-weight="bold">{{ legend_title }}</text>
{% for one in series %}
<g fill="none" stroke="{{ one.colour }}" stroke-width="2" stroke-linejoin="round" stroke-dasharray="{{ one.dashes }}">
<polyline points="{% for x, y in one.median %}{{ x }},{{ y }} {% endfor %}"/>
<path d="M{{ frame.right + 18 }} {{ one.legend_y }}h22"/>
</g>
<text x="{{ frame.right + 47 }}" y="{{ one.legend_y + 4.5 }}">{{ one.label }}</text>
{% endfor %}
{% endblock %}
