<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>{{ site.address }}/verdicts</loc></url>
{% for slug, changed_at in rows %}
<url><loc>{{ site.address }}/verdicts/{{ slug }}</loc><lastmod>{{ changed_at.isoformat(timespec="seconds") }}</lastmod></url>
{% endfor %}
</urlset>
