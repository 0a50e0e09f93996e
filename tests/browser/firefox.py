"""Drives an installed Firefox through Marionette, since Playwright needs a build of its own."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager

from marionette_driver.marionette import Marionette

from tests.browser.driving import PATIENCE, free_port

# Also within the components' shadow roots.
_FIND = """
const [selector] = arguments;
const hosts = document.querySelectorAll("[data-testid=stBidiComponentIsolated]");
const scopes = [document, ...[...hosts].map((host) => host.shadowRoot).filter(Boolean)];
const found = scopes.flatMap((scope) => [...scope.querySelectorAll(selector)]);
"""
_WATCH_FOR_ERRORS = """
window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
"""


def firefox_path():
    return shutil.which("firefox-esr") or shutil.which("firefox")


@contextmanager
def running_firefox(profile):
    port = free_port()
    # Without name resolution it reaches the app on loopback, and nothing else.
    preferences = {"marionette.port": port, "network.dns.disabled": True, "network.proxy.type": 0}
    lines = (
        f"user_pref({json.dumps(name)}, {json.dumps(value)});"
        for name, value in preferences.items()
    )
    (profile / "user.js").write_text("\n".join(lines))
    command = [firefox_path(), "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            driver = Marionette("127.0.0.1", port=port)
            driver.start_session()
            driver.set_window_rect(width=1366, height=850)
            yield Tab(driver)
        finally:
            process.terminate()


class Tab:
    def __init__(self, driver):
        self.driver = driver

    def open(self, address):
        self.driver.navigate(address)
        self.run(_WATCH_FOR_ERRORS)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, arguments, sandbox=None)

    def until(self, selector, expression="found[0]"):
        """Wait until an expression of the elements that are `found` is true, and give its value."""
        deadline = time.monotonic() + PATIENCE / 1000
        while not (value := self.run(f"{_FIND} return {expression}", selector)):
            assert time.monotonic() < deadline, (selector, expression, self.errors)
            time.sleep(0.05)
        return value

    def until_text(self, selector, text):
        self.until(selector, f"found.some((own) => own.textContent.includes({json.dumps(text)}))")

    def settle(self):
        self.until("[data-test-script-state=notRunning]")

    def centre(self, selector, index=0):
        """Scroll an element into view, and give its middle once the page has stopped moving."""
        deadline = time.monotonic() + PATIENCE / 1000
        previous = None
        while (place := self._middle(selector, index)) != previous:
            assert time.monotonic() < deadline, f"{selector} keeps moving."
            previous = place
            time.sleep(0.3)
        return place

    def _middle(self, selector, index):
        self.until(selector, f"found[{index}]")
        self.settle()
        # A figure that is still empty will push down what follows it.
        self.until(".html-figure", "found.every((own) => own.firstElementChild)")
        middle = """found.slice(%d).slice(0, 1).map((element) => {
            element.scrollIntoView({ block: "nearest" });
            const { x, y, width, height } = element.getBoundingClientRect();
            return [Math.round(x + width / 2), Math.round(y + height / 2)];
        })[0]"""
        return self.until(selector, middle % index)

    def point(self, x, y):
        self._mouse().pointer_move(x, y).perform()

    def drag(self, start, end):
        mouse = self._mouse().pointer_move(*start).pointer_down()
        mouse.pointer_move((start[0] + end[0]) // 2, (start[1] + end[1]) // 2)
        mouse.pointer_move(*end).pointer_up().perform()

    def click(self, place):
        self._mouse().pointer_move(*place).click().perform()

    @property
    def errors(self):
        return self.run("return window.errors")

    def _mouse(self):
        return self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
