"""Tries the report of many tables in Chromium and in Firefox, with scripts and without."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path

from page_test import DESKTOP, IN_SIGHT, chromium, tidemark
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.firefox.service import Service
from selenium.webdriver.support.ui import WebDriverWait

TABLES = [f"table{number:02}" for number in range(30)]
BROKEN = "table27"


def write_night(day, broken=False):
    for table in TABLES:
        rows = 8 if broken and table == BROKEN else 100 + day % 3
        lines = [f"{day * 1000 + i},2026-03-{day:02} {i % 24:02}:00,{'ab'[i % 2]},{(i * 7 + day) % 50}" for i in range(rows)]
        Path(f"lake/{table}.csv").write_text("\n".join(["id,at,kind,amount", *lines]) + "\n")


def setUpModule():
    os.chdir(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    Path("lake").mkdir()
    Path("s.yaml").write_text(
        "name: shop\nsource: {url: lake, tables: ['*']}\nevery: 1d\nper_table: {table27: {owner: billing}}\n"
        "checks: [{watch: true}, {metric: size, by: kind, expect: '> 20'}]\n")
    for day in range(1, 14):
        write_night(day, broken=day == 13)
        tidemark("verify", "s.yaml", "--at", f"2026-03-{day:02}", "--report", "html=night.html", code=int(day == 13))
    tidemark("report", "--suite", "s.yaml", "-o", "stored.html")
    tidemark("backtest", "s.yaml", "--report", "html=backtest.html")


def firefox(scripts):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("--headless")
    options.set_preference("javascript.enabled", scripts)
    options.set_preference("network.dns.disabled", value=True)
    return webdriver.Firefox(service=Service(shutil.which("geckodriver"), log_path=os.devnull), options=options)


class WithoutScripts:
    """What holds in any browser."""

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.start()
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.set_window_size(*DESKTOP)

    def show(self, page):
        self.browser.get("about:blank")
        self.browser.get(f"{Path.cwd().as_uri()}/{page}")

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def soon(self, condition):
        WebDriverWait(self.browser, 10).until(lambda _: condition())

    def test_the_broken_table_comes_first_with_its_owner_and_both_commands(self):
        for page in ("night.html", "stored.html"):
            self.show(page)
            self.assertEqual(self.one("h2").text, "Tables")
            self.assertEqual([row.text.split()[:3] for row in self.all("#tables tbody tr")], [[BROKEN, "fail", "billing"]])
            self.assertEqual(len(self.all("#tables .links a")), len(TABLES) - 1)
            self.one("#tables tbody a").click()
            for part in (f"{BROKEN}: ", "tidemark ack", "tidemark accept"):
                self.assertIn(part, self.one(":target").text)

    def test_report_and_verify_have_one_headline(self):
        self.show("night.html")
        headline = self.one("h1").text
        self.show("stored.html")
        self.assertEqual(self.one("h1").text, headline)
        self.assertEqual(self.all("article.unjudged"), [])

    def test_each_card_links_to_itself(self):
        self.show("stored.html")
        self.assertEqual(len(self.all("article > h3 > a")), len(self.all("article")))

    def test_a_night_says_whose_it_is(self):
        for grid in (".watch", "#grid"):
            self.show("stored.html")
            self.one(f'{grid} a[aria-label="fail on 2026-03-13"]').click()
            self.assertRegex(self.one(":target").get_attribute("textContent"), f"{BROKEN}.* owner billing")

    def test_a_backtest_ranks_checks_and_not_segments(self):
        self.show("backtest.html")
        self.assertEqual(len(self.all("#ranking tbody tr")), 2 * len(TABLES))
        self.assertIn(f"2 of {2 * len(TABLES)} checks fired", self.one("h1").text)

    def test_it_shows_the_learnt_rules(self):
        self.show("stored.html")
        self.one("#lessons summary").click()
        self.assertRegex(self.one("#lessons details").text, r"kind .* of \d+ nights")


class WithScripts(WithoutScripts):
    def test_a_reload_keeps_the_search_and_the_filters(self):
        self.show("stored.html")
        self.one("#search").send_keys("billing")
        self.one("input[value=pass]").click()
        shown = len(self.all(".item:not([hidden])"))
        self.browser.refresh()
        self.assertEqual(self.one("#search").get_attribute("value"), "billing")
        self.assertEqual(len(self.all(".item:not([hidden])")), shown)

    def test_back_returns_the_focus_to_the_cell(self):
        self.show("stored.html")
        cell = self.one('.watch a[aria-label="fail on 2026-03-13"]')
        cell.send_keys(Keys.ENTER)
        self.soon(lambda: self.browser.switch_to.active_element != cell)
        self.browser.back()
        self.soon(lambda: self.browser.switch_to.active_element == cell and self.browser.execute_script(IN_SIGHT, cell))


class Chromium(WithScripts, unittest.TestCase):
    start = staticmethod(chromium)


class Firefox(WithScripts, unittest.TestCase):
    start = staticmethod(lambda: firefox(scripts=True))


class FirefoxWithoutScripts(WithoutScripts, unittest.TestCase):
    start = staticmethod(lambda: firefox(scripts=False))


if __name__ == "__main__":
    unittest.main()
