from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from web.access.guards import MAX_BODY_BYTES
from web.forms import FormRequest

URLENCODED = "application/x-www-form-urlencoded"

encoded = st.lists(st.tuples(st.text(), st.text())).map(urlencode)
careless = st.lists(st.sampled_from(["%", "%41", "%5C", "%e4%b8%8b", "%z", "\\", "\\n", "x41", "\n", *"4+=&文é"])).map(
    "".join
)


@given(encoded | careless)
def test_a_form_is_read_as_urllib_reads_it(body):
    form = FormRequest.from_values(method="POST", data=body.encode(), content_type=URLENCODED).form
    expected = form.__class__(parse_qsl(body, keep_blank_values=True))
    assert form == expected


@pytest.mark.parametrize(
    ("body", "status"), [("text=%ff", 400), ("a=1&" * 1000, 413)], ids=["not UTF-8", "many fields"]
)
def test_a_form_that_no_page_sends_is_refused(stranger, body, status):
    assert stranger.post("/chat/messages", data=body, content_type=URLENCODED).status_code == status


@pytest.mark.parametrize(
    ("path", "content_type"), [("/teach", URLENCODED), ("/skipgrams/coverage", "multipart/form-data")]
)
def test_only_the_owner_may_send_a_large_body_that_is_slow_to_read(stranger, owner, path, content_type):
    form = {"text": "hello", "padding": "a" * MAX_BODY_BYTES}
    statuses = [client.post(path, data=form, content_type=content_type).status_code for client in (stranger, owner)]
    assert statuses == [413, 200]
