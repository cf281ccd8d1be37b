"""From a key press to the frame that shows its suggestions, in Chromium."""

import shutil

from bench.server import Times

# A task queued from an animation frame runs once that frame is painted.
_WATCH = """() => {
  let pressed;
  document.addEventListener("keydown", (event) => { pressed = event.timeStamp; }, true);
  document.addEventListener("htmx:afterSwap", () =>
    requestAnimationFrame(() => setTimeout(() => window.report(performance.now() - pressed))));
  window.nextPaint = () => { window.painted = new Promise((resolve) => { window.report = resolve; }); };
  window.nextPaint();
}"""
_KEYS = 400


def time_painting(url: str, model: str, lines: list[str]) -> Times:
    """Types the lines' ASCII letters only, as any other character needs an input method."""
    from playwright.sync_api import sync_playwright

    times = Times()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{url}/?model={model}")
        page.locator("#draft").focus()
        page.wait_for_load_state("networkidle")
        page.evaluate(_WATCH)
        for key in " ".join(filter(str.isascii, lines))[:_KEYS]:
            page.evaluate("nextPaint()")
            page.keyboard.press(key)
            times.append(page.evaluate("painted") / 1000)
            page.wait_for_timeout(60)
    return times
