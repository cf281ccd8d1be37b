import gzip
import re
from urllib.parse import urljoin


def test_the_widget_and_all_that_it_imports_are_under_11_kb_gzipped(stranger):
    sizes, waiting = {}, ["/static/widget.js"]
    while waiting:
        url = waiting.pop()
        with stranger.get(url) as reply:
            assert reply.headers["Access-Control-Allow-Origin"] == "*"
            sizes[url] = len(gzip.compress(reply.data))
            imported = re.findall(r'(?:from |new URL\()"([^"]+\.js)"', reply.text)
        waiting += {urljoin(url, path) for path in imported} - sizes.keys()
    assert "/static/js/typing/spacing.js" in sizes
    assert sum(sizes.values()) < 11_000, sizes
