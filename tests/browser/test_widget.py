"""The widget on another site."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

# What React does: it notes each value that a script assigns, and ignores an input event that brings no other.
CONTROL_LIKE_REACT = """field => {
    const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
    let tracked = window.state = "";
    Object.defineProperty(field, "value", {
        get: () => native.get.call(field),
        set: (value) => native.set.call(field, tracked = value),
    });
    document.addEventListener("input", () => {
        if (field.value !== tracked) window.state = tracked = field.value;
        if (field.value !== window.state) field.value = window.state;
    });
}"""


@pytest.fixture
def site(page, host):
    calls = []
    page.on("request", lambda request: calls.append(request) if "/api/" in request.url else None)
    page.goto(host)
    page.evaluate("Xiawen.ready")
    options = page.get_by_role("option")

    def type_until_offered(field, text, offer):
        page.locator(field).fill(text)
        expect(options.filter(has_text=offer).first).to_be_enabled()

    return SimpleNamespace(page=page, options=options, calls=calls, type_until_offered=type_until_offered)


def test_a_marked_field_gets_suggestions_ghost_text_and_the_same_keys(site):
    page = site.page
    site.type_until_offered("#reply", "zebras gal", "gallop")
    expect(page.locator(".ghost")).to_contain_text("lop")
    page.keyboard.press("Control+ArrowRight")
    expect(page.locator("#reply")).to_have_value("zebras gallop ")
    expect(site.options.first).to_have_text(re.compile("^across"))
    site.options.first.click()
    page.keyboard.type("!")
    expect(page.locator("#reply")).to_have_value(re.compile(r"^zebras gallop across.*(?<! )!$"))
    page.locator("#plain").fill("zebras ")
    expect(site.options).to_have_count(0)


def test_the_hosts_styles_and_shortcuts_are_left_alone(site):
    page = site.page
    field = page.locator("#line")
    before = field.evaluate("field => [field.outerHTML, field.getBoundingClientRect().toJSON()]")
    page.evaluate("window.keys = []; document.addEventListener('keydown', (event) => keys.push(event.key), true)")
    site.type_until_offered("#line", "zebras ", "gallop")
    expect(site.options.first).to_have_css("font-size", "15px")
    assert page.evaluate("getComputedStyle(document.querySelector('xiawen-list'), '::backdrop').display") == "none"
    for key in ["F2", "Enter", "ArrowDown", "Enter", "Escape", "Escape", "Tab"]:
        page.keyboard.press(key)
    assert page.evaluate("keys") == ["F2", "Enter", "Escape", "Tab"]
    assert field.evaluate("field => [field.outerHTML, field.getBoundingClientRect().toJSON()]") == before


def test_a_controlled_field_hears_of_each_pick(site):
    site.page.locator("#line").evaluate(CONTROL_LIKE_REACT)
    site.type_until_offered("#line", "zebras gal", "gallop")
    site.page.keyboard.press("Tab")
    site.page.keyboard.type(",")
    state = site.page.evaluate("state")
    assert re.fullmatch(r"zebras gallop.*(?<! ),", state)
    expect(site.page.locator("#line")).to_have_value(state)


def test_a_field_added_later_works_even_in_a_modal_dialog(site):
    site.page.evaluate(
        """document.body.insertAdjacentHTML("beforeend", "<dialog><input id=late data-xiawen></dialog>");
        document.querySelector("dialog").showModal()"""
    )
    site.type_until_offered("#late", "zebras ", "gallop")
    site.options.first.click()
    expect(site.page.locator("#late")).to_have_value(re.compile("^zebras gallop"))


def test_it_learns_on_submit_or_when_told_and_never_from_drafts(site):
    page = site.page
    site.type_until_offered("#line", "a draft: zebras gallo", "gallop")
    page.locator("#reply").fill("ask Quillonby")
    with page.expect_request("**/messages"):
        page.get_by_role("button").dblclick()
    page.wait_for_url("**/sent?*")
    assert page.evaluate("Xiawen.learn('call Vexmoor')") is True
    site.type_until_offered("#line", "ask Quillo", "Quillonby")
    site.type_until_offered("#line", "call Vexm", "Vexmoor")
    learned = [call.post_data_json["text"] for call in site.calls if call.url.endswith("/messages")]
    assert learned == ["ask Quillonby", "call Vexmoor"]
    assert page.context.cookies() == []
    assert page.evaluate("Object.values(localStorage)") == [site.calls[-1].headers["x-xiawen-visitor"]]


def test_lines_learned_before_any_typing_belong_to_one_person(site):
    site.page.evaluate("Promise.all([Xiawen.learn('ask Quillonby\\nask Brindlow'), Xiawen.learn('ask Vexmoor')])")
    for name in ("Quillonby", "Brindlow", "Vexmoor"):
        site.type_until_offered("#line", f"ask {name[:6]}", name)


def test_password_and_payment_fields_are_never_read(site):
    page = site.page
    fields = [
        "type=password",
        "type=password class=revealed",
        "autocomplete=cc-number",
        "autocomplete='billing cc-name'",
        "autocomplete=new-password",
        "autocomplete=one-time-code",
        "name=cardNumber",
        "name=user_cvv",
        "aria-label=支付密码",
        "placeholder='Card number'",
    ]
    markup = "".join(f"<input data-xiawen {attributes}>" for attributes in fields)
    page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", f"<form id=pay>{markup}</form>")
    page.evaluate("pay.onsubmit = () => false; pay.querySelector('.revealed').type = 'text'")
    for field in page.locator("#pay input").all():
        field.fill("hunter two")
        assert field.evaluate("field => Xiawen.learn(field)") is False
    page.evaluate("pay.requestSubmit()")
    site.type_until_offered("#line", "zebras ", "gallop")
    assert [call for call in site.calls if "hunter" in (call.post_data or "")] == []


def test_typing_is_unharmed_while_xiawen_is_down_and_suggestions_return(site):
    page = site.page
    page.allow_failed_requests()
    site.type_until_offered("#line", "zebras ", "gallop")
    page.route("**/api/**", lambda route: route.abort())
    page.keyboard.type("run")
    expect(site.options).to_have_count(0)
    page.keyboard.press("Tab")
    expect(page.locator("#plain")).to_be_focused()
    expect(page.locator("#line")).to_have_value("zebras run")
    assert page.evaluate("Xiawen.learn('lost')") is False
    page.unroute("**/api/**")
    site.type_until_offered("#line", "zebras ", "gallop")


def test_on_xiawens_own_pages_it_needs_no_key_and_keeps_to_their_policy(page, typing_model):
    page.goto("/teach")
    page.evaluate(
        """model => {
            document.querySelector("textarea").dataset.xiawen = "";
            const script = Object.assign(document.createElement("script"), { src: "/static/widget.js" });
            script.dataset.model = model;
            document.head.append(script);
        }""",
        typing_model,
    )
    page.get_by_role("textbox").fill("zebras ")
    expect(page.get_by_role("option").first).to_contain_text("gallop")
