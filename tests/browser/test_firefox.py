"""The main flows of the chat and the widget, in Firefox."""

import pytest
from marionette_driver.keys import Keys

from tests.fixtures.browser import QUESTION, REPLY, TYPING_SENTENCES

FIRST_OPTION = "[role=listbox]:not([hidden]) > :first-child:not([aria-disabled])"
STORED = "#messages .bubble"


@pytest.fixture
def chat(firefox, served, served_model):
    firefox.driver.navigate(f"{served.url}/?model={served_model(TYPING_SENTENCES)}")
    firefox.click("#draft")
    return firefox


@pytest.fixture
def site(firefox, host):
    firefox.driver.navigate(host)
    firefox.evaluate("Xiawen.ready")
    return firefox


def wait_for_offer(tab, start):
    tab.wait_for(f"!document.querySelector('#requests > *') && !!document.querySelector('{FIRST_OPTION}')")
    tab.expect(FIRST_OPTION, f"dataset.text.slice(0, {len(start)})", start)


def test_keys_take_suggestions_the_space_gives_way_and_undo_takes_back_one_pick(chat):
    chat.type("zebras gal")
    wait_for_offer(chat, "gallop")
    chat.expect(".ghost", "textContent.slice(0, 3)", "lop")
    chat.chord(Keys.CONTROL, Keys.ARROW_RIGHT)
    chat.expect("#draft", "value", "zebras gallop ")
    wait_for_offer(chat, "across")
    chat.type(Keys.TAB)
    chat.expect("#draft", "value.slice(0, 20)", "zebras gallop across")
    chat.chord(Keys.CONTROL, "z")
    chat.expect("#draft", "value", "zebras gallop ")
    wait_for_offer(chat, "across")
    chat.type(Keys.ARROW_DOWN + Keys.ENTER + ",")
    chat.expect("#draft", r"value.replace(/across.*\w/, 'across')", "zebras gallop across,")
    chat.expect(".bubble", "textContent")


def test_a_click_takes_a_suggestion_and_escape_dismisses_them(chat):
    chat.type("熊猫爱吃")
    wait_for_offer(chat, "竹")
    chat.click(FIRST_OPTION)
    chat.expect("#draft:focus", "value.slice(0, 5)", "熊猫爱吃竹")
    chat.type(Keys.ESCAPE)
    chat.expect("#suggestions", "hidden", True)


def test_messages_keep_their_order_and_lines_and_a_draft_keeps_its_tick(chat):
    chat.type("one")
    chat.chord(Keys.SHIFT, Keys.ENTER)
    chat.type(f"two{Keys.ENTER}three{Keys.ENTER}private")
    chat.expect(STORED, "innerText", "one\ntwo", "three")
    chat.click("[name=unlearned]")
    chat.driver.refresh()
    chat.expect("#draft", "value", "private")
    chat.click("#send")
    chat.expect("#messages .unlearned .bubble", "innerText", "private")


def test_teaching_asks_first_and_deleting_can_be_undone(chat):
    chat.type(f"llamas hum{Keys.ENTER}")
    chat.click("#messages .teach")
    question = chat.driver.switch_to_alert()
    assert "llamas hum" in question.text
    question.accept()
    chat.expect(".shared", "textContent.trim()", "Taught to everyone")
    chat.click("#messages .delete")
    chat.expect(STORED, "innerText")
    chat.click(".restore button")
    chat.expect(STORED, "innerText", "llamas hum")


def test_a_customer_is_answered_the_answer_copied_and_a_new_conversation_begun(firefox, served, replying_model):
    firefox.driver.navigate(f"{served.url}/?model={replying_model}")
    firefox.click("#their-draft")
    firefox.type(QUESTION + Keys.ENTER)
    wait_for_offer(firefox, REPLY)
    firefox.type(Keys.TAB + Keys.ENTER)
    firefox.expect(STORED, "innerText", QUESTION, REPLY)
    firefox.driver.refresh()
    firefox.expect(STORED, "innerText", QUESTION, REPLY)
    firefox.click(".copy")
    firefox.click("#restart")
    firefox.expect(STORED, "innerText")
    firefox.expect("#earlier .bubble", "textContent", REPLY)
    firefox.click("#draft")
    firefox.chord(Keys.CONTROL, "v")
    firefox.expect("#draft", "value", REPLY)


def test_pinyin_is_neither_offered_for_nor_sent_until_it_is_a_word(chat):
    chat.compose("xiong'mao")
    chat.expect("#draft", "value", "xiong'mao")
    chat.expect("#suggestions", "hidden", True)
    chat.compose("熊猫", commit=True)
    chat.expect("#draft", "value", "熊猫")
    wait_for_offer(chat, "爱")
    chat.compose("ai")
    chat.expect("#draft", "value", "熊猫ai")
    chat.click("#send")  # Firefox ends the composition at the press.
    chat.expect("#chat-problem span", "textContent.slice(0, 15)", "Finish the word")
    chat.expect("#draft", "value", "熊猫ai")
    chat.expect(".bubble", "innerText")


@pytest.mark.parametrize("field", ["#reply", "#line"])
def test_the_widget_suggests_on_another_site_with_the_same_keys(site, field):
    site.click(field)
    site.type("zebras gal")
    wait_for_offer(site, "gallop")
    site.expect("xiawen-list", "shadowRoot.querySelector('.ghost').textContent.slice(0, 3)", "lop")
    site.chord(Keys.CONTROL, Keys.ARROW_RIGHT)
    site.expect(field, "value", "zebras gallop ")
    wait_for_offer(site, "across")
    site.click(FIRST_OPTION)
    site.type("!")
    site.expect(field, r"value.replace(/across.*\w/, 'across')", "zebras gallop across!")


def test_the_widget_learns_what_a_form_submits(site):
    site.click("#reply")
    site.type("zebras ")
    wait_for_offer(site, "gallop")
    site.type("ask Quillonby")
    site.evaluate("void (document.forms[0].onsubmit = () => false)")
    site.click("button")
    site.wait_for("performance.getEntriesByType('resource').some(({ name }) => name.endsWith('/messages'))")
    site.click("#line")
    site.type("ask Quillo")
    wait_for_offer(site, "Quillonby")
