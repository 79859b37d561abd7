"""A real browser on the dashboard, driven as a person would drive it. The benchmarks use it too."""

import os
import shutil
import time
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By


def chrome_options():
    """Chrome and its driver come from the PATH if they are there; otherwise Selenium looks for them."""
    os.environ["SE_AVOID_STATS"] = "true"
    if shutil.which("chromedriver"):
        os.environ["SE_OFFLINE"] = "true"
    options = webdriver.ChromeOptions()
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    options.binary_location = next(filter(None, map(shutil.which, names)), "")
    flags = "headless=new disable-background-networking disable-component-update disable-sync no-first-run"
    for flag in [*flags.split(), "window-size=1440,1000", "disable-dev-shm-usage", "hide-scrollbars"]:
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    return options


def launch():
    return webdriver.Chrome(chrome_options(), webdriver.ChromeService(shutil.which("chromedriver")))


class Page:
    def __init__(self, driver):
        self.driver = driver

    def visit(self, address):
        self.driver.get(address)
        self.until(lambda: self.run("return document.querySelector('[data-active]')"))
        return self.settle()

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            try:
                if value := condition():
                    return value
            except StaleElementReferenceException:
                pass
            time.sleep(0.03)
        raise TimeoutError(f"The page never got there. It says: {self.text('#notices')} {self.text('.refusal')}")

    def settle(self):
        """Wait until nothing is being sent, computed or drawn."""
        quiet = """return !page.waiting && document.querySelector('[data-active]').ariaBusy !== 'true'
            && document.getElementById('progress').hidden
            && !document.querySelector('[data-active] [data-pending]')
            && [...document.querySelectorAll('[data-active] .chart')].every(c => c.querySelector('.main-svg'))"""
        self.until(lambda: self.run(quiet) and not time.sleep(0.12) and self.run(quiet))
        return self

    def find(self, selector):
        return self.until(lambda: next((e for e in self.all(selector) if e.is_displayed()), None))

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText).join('\\n')"
        return self.run(script, selector).replace("−", "-")

    def labelled(self, label, selector):
        script = """return [...document.querySelectorAll(arguments[1])]
            .find(e => e.checkVisibility() && e.textContent.trim().startsWith(arguments[0]))"""
        return self.until(lambda: self.run(script, label, selector), 20)

    def click(self, target):
        element = self.find(target) if isinstance(target, str) else target
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()
        return self.settle()

    def press(self, label):
        """A button, a switch or a fold, by the start of its text."""
        return self.click(self.labelled(label, "button:not(.dash-dropdown), summary, .field.switch label"))

    def field(self, label):
        script = """return [...document.querySelectorAll('.field > label')]
            .find(e => e.checkVisibility() && e.textContent === arguments[0])?.parentElement"""
        return self.until(lambda: self.run(script, label), 20)

    def choose(self, label, *options):
        """Pick options of a menu. In a menu of several, each is ticked or unticked."""
        self.click(self.field(label).find_element(By.CSS_SELECTOR, ".dash-dropdown"))
        for option in options:
            for search in self.all(".dash-dropdown-search"):
                search.send_keys(Keys.CONTROL, "a")
                search.send_keys(option)
                time.sleep(0.3)
            script = """const all = [...document.querySelectorAll('.dash-dropdown-content [role=option]')];
                const named = (test) => all.find(e => test(e.textContent.trim()));
                return named(text => text === arguments[0]) ?? named(text => text.startsWith(arguments[0]))"""
            self.until(lambda script=script, option=option: self.run(script, option), 20).click()
            self.settle()
        if self.all(".dash-dropdown-content"):
            ActionChains(self.driver).send_keys(Keys.ESCAPE).perform()
        return self.settle()

    def type(self, label, text):
        box = self.field(label).find_element(By.CSS_SELECTOR, "input:not([type=range]), textarea")
        box.send_keys(Keys.CONTROL, "a")
        box.send_keys(text or Keys.DELETE, Keys.ENTER)
        return self.settle()

    def upload(self, path, within="#upload"):
        self.all(f"{within} input[type=file]")[0].send_keys(str(Path(path).absolute()))
        return self.settle()

    def plot(self, id, expression):
        """An expression of `plot`, the Plotly element in a chart."""
        return self.run(f"const plot = document.querySelector('#{id} .js-plotly-plot'); return {expression}")

    def emulate(self, width=1440, height=1000, **features):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        media = [{"name": name.replace("_", "-"), "value": value} for name, value in features.items()]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": media})
        return self

    def errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]
