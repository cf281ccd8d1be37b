import ast
import tomllib
from pathlib import Path
from string import Formatter

import pytest
from flask import render_template_string
from jinja2 import Environment, nodes
from markupsafe import Markup

from core.errors import Invalid
from web.language import CATALOGUES, translate

ROOT = Path(__file__).parents[2]


def entries():
    return [
        (english, chinese, path.name)
        for path in sorted(CATALOGUES.glob("*.toml"))
        for english, chinese in tomllib.loads(path.read_text("utf-8")).items()
    ]


def literals():
    """Each English text that is given to `_` or `translate`, with its file."""
    for path in ROOT.glob("templates/**/*.html"):
        for call in Environment().parse(path.read_text("utf-8")).find_all(nodes.Call):
            if getattr(call.node, "name", None) == "_" and isinstance(call.args[0], nodes.Const):
                yield call.args[0].value, path.name
    for path in ROOT.glob("web/**/*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            is_translated = isinstance(call, ast.Call) and getattr(call.func, "id", None) in ("_", "translate")
            if is_translated and isinstance(call.args[0], ast.Constant):
                yield call.args[0].value, path.name


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def test_every_text_on_a_page_has_a_translation():
    found, translated = set(literals()), {english for english, _, _ in entries()}
    assert ("Chat", "base.html") in found
    assert sorted(each for each in found if each[0] not in translated) == []


def test_a_translation_has_the_fields_of_its_english():
    assert [entry for entry in entries() if fields(entry[0]) != fields(entry[1])] == []


def test_no_two_catalogues_translate_one_text_differently():
    first = {}
    clashes = [(first[entry[0]], entry) for entry in entries() if first.setdefault(entry[0], entry)[1] != entry[1]]
    assert clashes == []


@pytest.mark.parametrize(
    ("accepted", "language"),
    [
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh-Hans"),
        ("zh-TW", "zh-Hans"),
        ("fr, en;q=0.5, zh;q=0.8", "zh-Hans"),
        ("en-GB, zh;q=0.9", "en"),
        ("zh;q=0", "en"),
        ("fr", "en"),
        ("", "en"),
    ],
)
def test_the_browsers_preference_picks_the_language(stranger, accepted, language):
    assert f'<html lang="{language}">' in stranger.get("/teach", headers={"Accept-Language": accepted}).text


def test_a_chosen_language_is_remembered_and_an_unknown_one_ignored(visitor):
    visitor.get("/?lang=zh")
    assert '<html lang="zh-Hans">' in visitor.get("/teach?lang=xx", headers={"Accept-Language": "en"}).text


def test_a_field_stays_text_unless_it_is_markup(app):
    with app.test_request_context():
        shown = render_template_string('{{ _("{a} & {b}", a="<i>{b}", b=link) }}', link=Markup("<a>x</a>"))
    assert shown == "&lt;i&gt;{b} &amp; <a>x</a>"


def test_an_error_given_as_a_field_is_translated_too(app):
    with app.test_request_context("/?lang=zh"):
        assert translate("1: {cause}", cause=Invalid("Error {status}", status=5)) == "1: 错误 5"


def test_the_language_switch_stays_on_this_site(stranger):
    assert 'href="//' not in stranger.get("/", environ_overrides={"PATH_INFO": "///example.com/x"}).text
