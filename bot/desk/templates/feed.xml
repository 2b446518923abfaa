<?xml version="1.0" encoding="utf-8"?>
{% set query = "?language=" ~ chosen if chosen else "" %}
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ site.address }}/verdicts/feed.xml{{ query }}</id>
<title>{{ t("desk.public.title") }} · {{ site.name }}</title>
<author><name>{{ site.name }}</name></author>
<updated>{{ updated.isoformat() }}</updated>
<link rel="self" href="{{ site.address }}/verdicts/feed.xml{{ query }}"/>
<link rel="alternate" type="text/html" href="{{ site.address }}/verdicts{{ query }}"/>
{% for row in rows %}
<entry xml:lang="{{ row.verdict.language }}">
<id>{{ row.verdict.url }}</id>
<title>{{ row.verdict.headline }}</title>
<updated>{{ row.changed_at.isoformat() }}</updated>
<link rel="alternate" type="text/html" href="{{ site.address }}{{ row.path }}"/>
<summary>{{ row.verdict.reason | shortened(3000) }}</summary>
</entry>
{% endfor %}
</feed>
