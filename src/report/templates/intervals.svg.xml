{% extends "plot.svg.xml" %}
{% block marks %}
<path d="M{{ zero }} {{ frame.top }}V{{ frame.bottom }}" stroke="#555"/>
{% for label, colour, y, x in marks %}
<text x="{{ frame.left - 9 }}" y="{{ y + 4.5 }}" text-anchor="end">{{ label }}</text>
<path d="M{{ x[0] }} {{ y }}H{{ x[2] }}" stroke="{{ colour }}" stroke-width="2"/>
<circle cx="{{ x[1] }}" cy="{{ y }}" r="4" fill="{{ colour }}"/>
{% endfor %}
{% endblock %}
