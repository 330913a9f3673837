from urllib.parse import parse_qs, quote, unquote, urldefrag, urlencode, urljoin, urlparse, urlsplit, urlunsplit

parts = urlsplit("https://me@[::1]:8080/a%20b?x=1&x=%C3%A9#top")
print(parts, parts.hostname, parts.port, parse_qs(parts.query), unquote(parts.path))
print(quote("é /?"), urlencode({"a": [1, "b c"]}, doseq=True), urljoin("http://h/a/b", "../c"))
print(urlparse(b"http://u:p@h/a;x/b;y?q"), urldefrag("a#b").geturl(), urlunsplit(("file", "", "/p", "", "f")))
print([urljoin("http://h/a/b?q#f", url) for url in ("", "?", "#", ".", "//g", "/./x/../..", "c//d", "ftp:z")])
print(parse_qs(b"a=1+2&b&a=%ff", keep_blank_values=True), ascii(unquote("%e9é%zz")), quote("é", encoding="latin-1"))
for url in ("//[::1", "//[1.2.3.4]", "//[1::2::3]", "//[vx]", "//a\u2100", "//h:x", "//h:65536", "//[::1.2.3.4%z]:1"):
    try:
        print(urlsplit(url).port)
    except ValueError as error:
        print(ascii(str(error)))
