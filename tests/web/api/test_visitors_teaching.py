import pytest

from core.models.starter import starter_lines

M = "/api/models/open"


@pytest.fixture
def store(real_store):
    return real_store


@pytest.fixture(autouse=True)
def _open_model(owner):
    owner.put(M, json={"public": True, "teachable": True})
    lines = [line for line in starter_lines() if "thank" in line.lower() or line.startswith("谢谢")]
    owner.post(f"{M}/sentences", json={"sentences": lines})


def offered(client, text):
    return [each["text"] for each in client.post(f"{M}/suggest", json={"text": text}).json["suggestions"]]


def count(client, first, second):
    found = client.get(f"{M}/bigrams", query_string={"word": first, "limit": 1000}).json["next"]
    return sum(each["count"] for each in found if each["word"] == second)


@pytest.mark.parametrize("endings", [[", you fool"] * 10, [f", {letter}oo" for letter in "bcdfghjklmnpqrstvw"]])
def test_one_address_cannot_take_the_lead_in_a_well_known_context(stranger, endings):
    leader = offered(stranger, "Thank you for ")[0].split()[0]
    for ending in endings:
        assert (
            stranger.post(f"{M}/sentences", json={"sentences": [f"Thank you for nothing{ending}"]}).status_code == 200
        )
    assert offered(stranger, "Thank you for ")[0].split()[0] == leader
    assert "nothing" not in offered(stranger, "Well, thanks for ")[0]
    assert count(stranger, "for", "nothing") == len(endings)


def test_many_addresses_can(stranger):
    for number in range(20):
        address = {"REMOTE_ADDR": f"192.0.2.{number}"}
        stranger.post(f"{M}/sentences", json={"sentences": ["Thank you for nothing"]}, environ_base=address)
    assert offered(stranger, "Thank you for ")[0] == "nothing"


@pytest.mark.parametrize(
    ("line", "word", "beginnings"),
    [
        ("quokkas talk shit", "shit", ["", "quokkas ", "quokkas talk ", "quokkas talk sh", "shi", "shti"]),
        ("熊猫是个傻逼", "傻逼", ["熊猫是个", "熊猫是个傻", "熊猫是个sb"]),
    ],
)
def test_a_visitors_obscenity_is_offered_to_nobody_and_the_owners_is(owner, stranger, line, word, beginnings):
    for _ in range(3):
        assert stranger.post(f"{M}/sentences", json={"sentences": [line]}).status_code == 200
    assert [text for text in beginnings if word in " ".join(offered(stranger, text))] == []
    owner.post(f"{M}/sentences", json={"sentences": [line]})
    assert any(word in " ".join(offered(stranger, text)) for text in beginnings)
