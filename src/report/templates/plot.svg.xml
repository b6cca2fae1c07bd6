<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{{ frame.width }}" height="{{ frame.height }}" viewBox="0 0 {{ frame.width }} {{ frame.height }}" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#222">
<title>{{ frame.title }}</title>
<rect width="100%" height="100%" fill="#fff"/>
{% for tick in frame.x_ticks %}
<path d="M{{ tick.at }} {{ frame.top }}V{{ frame.bottom }}" stroke="#e6e6e6"/>
<path d="M{{ tick.at }} {{ frame.bottom }}v5" stroke="#555"/>
<text x="{{ tick.at }}" y="{{ frame.bottom + 20 }}" text-anchor="middle" font-size="12">{{ tick.label }}</text>
{% endfor %}
{% block marks %}{% endblock %}
<path d="M{{ frame.left }} {{ frame.top }}V{{ frame.bottom }}H{{ frame.right }}" fill="none" stroke="#555"/>
<text x="{{ (frame.left + frame.right) / 2 }}" y="{{ frame.bottom + 42 }}" text-anchor="middle">{{ frame.x_title }}</text>
<text transform="translate(16 {{ (frame.top + frame.bottom) / 2 }}) rotate(-90)" text-anchor="middle">{{ frame.y_title }}</text>
</svg>
