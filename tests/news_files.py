"""One story, written in each news format."""

import gzip
import json
import quopri
from html import escape

TITLE = "Harbour firm names a new chief"
FIRST = "Norvel Ltd hired Žofie Lindová as its chief executive on Monday, the firm's board said."
SECOND = "The firm runs four ferries between the islands, and plans to order two more next year."
THIRD = "Its former chief, who led the firm for twelve years, retired at the end of February."
TEXT = "\n\n".join([TITLE, FIRST, SECOND, THIRD])
BODY = f"<p>{FIRST}</p>\n<p>{SECOND}</p>\n<p>{THIRD}</p>"
TIME = "2024-03-14T23:30:00-05:00"
URL = "https://wire.example/business/new-chief"
XML = '<?xml version="1.0" encoding="UTF-8"?>\n'


def g2_item(body=BODY, guid="urn:newsml:wire.example:7", version=1, meta="", kind="text"):
    return f"""<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/"
 guid="{guid}" version="{version}" xml:lang="en-GB">
<itemMeta><itemClass qcode="ninat:{kind}"/><provider><name>Harbour Wire</name></provider>
<versionCreated>{TIME}</versionCreated>{meta}</itemMeta>
<contentMeta><headline role="hld:sub">Ferries</headline><headline>{TITLE}</headline></contentMeta>
<contentSet><inlineXML><html xmlns="http://www.w3.org/1999/xhtml"><head><title>Slug</title></head>
<body>{body}</body></html></inlineXML></contentSet></newsItem>"""


def g2_message(*items):
    return f"{XML}<newsMessage><header/><itemSet>{''.join(items)}</itemSet></newsMessage>"


def nitf(body=BODY, docdata="", doc_id="7", agency="Harbour Wire", issued="20240314T233000-0500"):
    return f"""<nitf baselang="en-US"><head><title>Slug</title>
<docdata {docdata}><doc-id id-string="{doc_id}"/><date.issue norm="{issued}"/></docdata></head>
<body><body.head><hedline><hl1>{TITLE}</hl1></hedline><byline>By Oto Reed</byline>
<distributor>{agency}</distributor><dateline>Leeds</dateline></body.head>
<body.content>{body}</body.content><body.end><tagline>ends</tagline></body.end></body></nitf>"""


def ninjs(**fields):
    about = {"uri": "urn:wire.example:7", "language": "en", "copyrightholder": "Harbour Wire"}
    return json.dumps(about | fields, indent=1, ensure_ascii=False)


def rss_item(body=BODY, more=f"<link>{URL}</link>", title=TITLE):
    return f"""<item><title>{title}</title><pubDate>Thu, 14 Mar 2024 23:30:00 -0500</pubDate>
<description>{escape(body)}</description>{more}</item>"""


def rss(*items, title="Harbour Wire"):
    return f"""{XML}<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"
 xmlns:content="http://purl.org/rss/1.0/modules/content/"
 xmlns:wp="http://wordpress.org/export/1.2/">
<channel><title>{title}</title><link>https://wire.example/</link><language>en-gb</language>
{"".join(items)}</channel></rss>"""


def post(content, status="publish", kind="post", number=7):
    return f"""<item><title>{TITLE}</title><guid>https://wire.example/?p={number}</guid>
<content:encoded><![CDATA[{content}]]></content:encoded><wp:status>{status}</wp:status>
<wp:post_date>2024-03-14 23:30:00</wp:post_date><wp:post_type>{kind}</wp:post_type></item>"""


ATOM = f"""{XML}<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en"><title>Harbour Wire</title>
<entry><id>tag:wire.example,2024:7</id><title>{TITLE}</title><published>{TIME}</published>
<updated>2024-04-01T10:00:00Z</updated><summary>A teaser.</summary>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">{BODY}</div></content>
</entry></feed>"""

DATED = f'<meta property="article:published_time" content="{TIME}">'
CANONICAL = f'<link rel="canonical" href="{URL}">'


def page(body=BODY, head=DATED + CANONICAL):
    return f"""<!DOCTYPE html><html lang="en-GB"><head><title>{TITLE} | Harbour Wire</title>
<meta property="og:site_name" content="Harbour Wire">{head}</head>
<body><nav><ul><li><a href="/">Home</a></li><li><a href="/sport">Sport</a></li></ul></nav>
<article><h1>{TITLE}</h1><div class="byline">By Oto Reed</div>{body}</article>
<footer>© 2019 Harbour Wire</footer></body></html>"""


MHTML = f"""From: <Saved by Blink>
Date: Thu, 2 Jan 2025 10:00:00 -0000
Content-Type: multipart/related; type="text/html"; boundary="part"

--part
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable
Content-Location: {URL}

{quopri.encodestring(page(head=DATED).encode()).decode()}
--part--
"""


def warc_record(block, url=URL, kind="response", day="2025-01-02", more=""):
    head = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: {day}T10:00:00Z\r\n"
        f"{more}Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def response(payload, headers="Content-Type: text/html", status="200 OK", **record):
    return warc_record(f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + payload, **record)


def zipped_response(payload):
    packed = gzip.compress(payload, compresslevel=1, mtime=0)
    headers = "Content-Type: text/html\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked"
    return response(b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed), headers)


FILES = {
    "item.xml": XML + g2_item(),
    "tag_wire.example_2024_7": g2_message(g2_item()),
    "story.nitf": nitf(),
    "ninjs1.json": ninjs(versioncreated=TIME, headline=TITLE, body_html=BODY, body_text="x"),
    "ninjs3.json": ninjs(
        versionCreated=TIME,
        headlines=[{"role": "sub", "value": "Ferries"}, {"role": "main", "value": TITLE}],
        bodies=[{"contentType": "text/plain", "value": TEXT}],
    ),
    "feed.rss": rss(
        rss_item(
            more="<media:content><media:description>A ferry.</media:description></media:content>"
        )
    ),
    "atom.xml": ATOM,
    "export.xml": rss(
        post(f'{FIRST}\n\n[caption id="a"]<img src="a"> A ferry.[/caption]{SECOND}\n\n{THIRD}'),
        post("A ferry.", "inherit", "attachment", 8),
    ),
    "page.html": page(),
    "page.mhtml": MHTML,
    "story.php": page(),
    "crawl.warc": response(b"GIF", "Content-Type: image/gif") + zipped_response(page().encode()),
}
FILES = {name: data if isinstance(data, bytes) else data.encode() for name, data in FILES.items()}
