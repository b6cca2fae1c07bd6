{% for tick in y_ticks %}
<path d="M{{ frame.left }} {{ tick.at }}H{{ frame.right }}" stroke="#e6e6e6"/>
<path d="M{{ frame.left }} {{ tick.at }}h-5" stroke="#555"/>
<text x="{{ frame.left - 9 }}" y="{{ tick.at }}" dy="4" text-anchor="end" font-size="12">{{ tick.label }}</text>
{% endfor %}
