{% extends "plot.svg.xml" %}
{% block marks %}
{% set key = frame.right + 26 %}
{% include "levels.svg.xml" %}
{% if goal %}
{% set y = frame.top + legend_line * (clouds | length + 0.5) %}
<g fill="#009e73" fill-opacity="0.13" stroke="#009e73" stroke-dasharray="5 3">
<path d="M{{ goal[0] }} {{ goal[2] }}H{{ goal[1] }}V{{ goal[3] }}H{{ goal[0] }}Z"/>
<rect x="{{ key - 7 }}" y="{{ y - 7 }}" width="14" height="14"/>
</g>
<text x="{{ key + 14 }}" y="{{ y + 4.5 }}">asked for</text>
{% endif %}
{% for label, colour, circles in clouds %}
{% set y = frame.top + legend_line * (loop.index0 + 0.5) %}
<g fill="{{ colour }}" fill-opacity="0.35" stroke="{{ colour }}" stroke-width="0.6">
{% for circle in circles %}
<circle cx="{{ circle[0] }}" cy="{{ circle[1] }}" r="{{ circle[2] }}"/>
{% endfor %}
<circle cx="{{ key }}" cy="{{ y }}" r="6"/>
</g>
<text x="{{ key + 14 }}" y="{{ y + 4.5 }}">{{ label }}</text>
{% endfor %}
{% if front %}
{% set y = frame.top + legend_line * (clouds | length + (1.5 if goal else 0.5)) %}
<polyline points="{% for across, up in front %}{{ across[1] }},{{ up[1] }} {% endfor %}" fill="none" stroke="#d55e00" stroke-width="2"/>
{% for across, up in front %}
<path d="M{{ across[0] }} {{ up[1] }}H{{ across[2] }}M{{ across[1] }} {{ up[0] }}V{{ up[2] }}" stroke="#d55e00"/>
{% endfor %}
{% for across, up in front %}
<circle cx="{{ across[1] }}" cy="{{ up[1] }}" r="7.5" fill="#fff" stroke="#d55e00" stroke-width="1.5"/>
<text x="{{ across[1] }}" y="{{ up[1] + 3.5 }}" text-anchor="middle" font-size="10">{{ loop.index }}</text>
{% endfor %}
<circle cx="{{ key }}" cy="{{ y }}" r="6" fill="#fff" stroke="#d55e00" stroke-width="1.5"/>
<text x="{{ key + 14 }}" y="{{ y + 4.5 }}">front</text>
{% endif %}
{% endblock %}
