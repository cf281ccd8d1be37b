import time

import pytest

from core.access.guesses import WRONG_TOKENS_A_MINUTE
from tests.fixtures.web import TOKEN

GUESSER, ELSEWHERE = "2001:db8::1", "192.0.2.7"


def by_api(client, token, address=GUESSER):
    headers = {"Authorization": f"Bearer {token}"}
    return client.get("/api/models/default/keys", headers=headers, environ_base={"REMOTE_ADDR": address})


def by_form(client, token, address=GUESSER):
    return client.post("/login", data={"token": token}, environ_base={"REMOTE_ADDR": address})


def use_up_guesses(client):
    for n in range(WRONG_TOKENS_A_MINUTE):
        assert (by_api, by_form)[n % 2](client, f"guess {n}", f"2001:db8::{n}").status_code == 401


@pytest.mark.parametrize("attempt", [by_api, by_form])
def test_a_guesser_cannot_tell_a_lucky_guess_until_the_minute_is_up(stranger, attempt, monkeypatch):
    now = time.monotonic()
    monkeypatch.setattr("core.access.guesses.time.monotonic", lambda: now)
    use_up_guesses(stranger)
    wrong, right = attempt(stranger, "another"), attempt(stranger, TOKEN)
    assert (wrong.status_code, right.status_code) == (429, 429)
    assert wrong.text == right.text
    now += int(right.headers["Retry-After"]) + 1
    assert attempt(stranger, TOKEN).status_code < 400


def test_a_guesser_keeps_out_neither_the_owner_elsewhere_nor_a_session_or_a_link(app, stranger):
    signed_in, by_link = app.test_client(), app.test_client()
    signed_in.environ_base["REMOTE_ADDR"] = by_link.environ_base["REMOTE_ADDR"] = GUESSER
    by_form(signed_in, TOKEN)
    use_up_guesses(stranger)
    by_link.post("/login", data={"code": app.services.credentials.make_link_code()})
    assert by_api(stranger, TOKEN, ELSEWHERE).status_code == 200
    assert {client.get("/api/models/default/keys").status_code for client in (signed_in, by_link)} == {200}


def test_a_script_with_an_old_token_locks_nobody_out(stranger):
    assert {by_api(stranger, "old").status_code for _ in range(2 * WRONG_TOKENS_A_MINUTE)} == {401}
    assert by_api(stranger, TOKEN).status_code == 200
