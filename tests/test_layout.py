"""What import-linter cannot see."""

import ast

import pytest

from tests.fixtures.web import ROOT


@pytest.mark.parametrize("attribute", ["client", "keyspace", "together", "script", "testing"])
def test_only_the_store_reaches_redis_and_nothing_asks_whether_it_is_a_test(attribute):
    outside = [
        path
        for path in (*ROOT.glob("core/**/*.py"), *ROOT.glob("web/**/*.py"))
        if "store" not in path.relative_to(ROOT).parts
    ]
    assert len(outside) > 100
    assert [
        path
        for path in outside
        if any(getattr(node, "attr", "") == attribute for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    ] == []
