"""Tries the HTML report in Chromium by clicking, on a desktop and on a phone. It runs the `tidemark` on the path.

With TIDEMARK_SCREENSHOTS set to a folder, each test leaves a picture of its last page there.
"""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

SAMPLE = Path(__file__).resolve().parents[2] / "sample-data" / "orders"
DESKTOP, PHONE = (1280, 900), (375, 720)
HOSTILE = "</style></option></script><img src=x onerror=alert(1)>{{title}}\"'"
LONG_NAME = "the load of every shop in the northern and southern regions stays in its usual range"

# The lowest contrast of any shown text against what lies behind it, as WCAG defines it, and that text.
LEAST_CONTRAST = """
const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((c) => c / 255)
  .map((c) => (c <= 0.03928 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
  .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0);
const behind = (one) => {
  const colour = getComputedStyle(one).backgroundColor;
  return colour === "rgba(0, 0, 0, 0)" ? behind(one.parentElement) : colour;
};
for (const fold of document.querySelectorAll("details")) fold.open = true;
return [...document.querySelectorAll("body *:not(script, title, option)")]
  .filter((one) => [...one.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
  .map((one) => {
    const style = getComputedStyle(one);
    const pair = [luminance(one.tagName === "text" ? style.fill : style.color), luminance(behind(one))];
    return [(Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05), one.textContent];
  }).sort((a, b) => a[0] - b[0])[0];
"""
# Whether all of the element is on the screen, with nothing on top of it.
IN_SIGHT = """
const box = arguments[0].getBoundingClientRect();
const top = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
return box.left >= 0 && box.right <= innerWidth && box.top >= 0 && box.bottom <= innerHeight && arguments[0].contains(top);
"""


def tidemark(*words, code=0):
    done = subprocess.run(["tidemark", *words], capture_output=True, text=True, check=False)
    assert done.returncode == code, f"{words}: {done.stdout}{done.stderr}"


def write_orders_pages():
    """The sample's nights with a watch: the 24th is short, the 26th has no run, and the 27th lacks emails."""
    Path("nights/orders-2026-03-26.csv").unlink()
    suite = Path("orders.yaml")
    suite.write_text("owner: sales\n" + suite.read_text() + "  - {watch: true, owner: platform}\n")
    tidemark("backfill", "orders.yaml", "--to", "2026-03-20")
    for day, code in ((21, 0), (22, 0), (23, 0), (24, 1), (25, 0), (27, 1)):
        tidemark("verify", "orders.yaml", "--at", f"2026-03-{day}", "--report", "html=night.html", code=code)
    tidemark("report", "--suite", "orders.yaml", "--to", "2026-03-27", "-o", "stored.html")
    suite.write_text(suite.read_text().replace('">= 0.9"', '">= 0.985"'))
    tidemark("backtest", "orders.yaml", "--report", "html=backtest.html")


def write_shops_page(name, shops):
    """Every hundredth shop fails on the last day."""
    lines = ["time,metric,value,shop,zone"]
    for shop in shops:
        label = '"' + HOSTILE.replace('"', '""') + '"' if shop == 7 else f"shop {shop}"
        lines += [f"2026-03-{day:02},load,{50 + (day + shop) % 5 + 40 * (shop % 100 == 7 and day == 30)},{label},z{shop % 4}"
                  for day in range(1, 31)]
    Path("points.csv").write_text("\n".join(lines))
    Path("shops.yaml").write_text(f"{{span: 30d, checks: [{{name: {LONG_NAME}, metric: load, expect: '< 60'}}]}}")
    tidemark("record", "points.csv", "--repo", f"{name}.db")
    tidemark("verify", "shops.yaml", "--repo", f"{name}.db", "--at", "2026-03-30", "--report", f"html={name}.html", code=1)


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update",
                 "--host-resolver-rules=MAP * ~NOTFOUND", *(["--no-sandbox"] if os.geteuid() == 0 else [])):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = cls.enterClassContext(tempfile.TemporaryDirectory())
        shutil.copytree(SAMPLE, folder, dirs_exist_ok=True)
        os.chdir(folder)
        write_orders_pages()
        write_shops_page("shops", range(500))
        write_shops_page("fewer", range(100, 120))
        cls.browser = chromium()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        if folder := os.environ.get("TIDEMARK_SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{self._testMethodName}.png")
        self.assertEqual([entry["message"] for entry in self.browser.get_log("browser")], [])

    def show(self, page, size=DESKTOP, scheme="light", scripts=True):
        command = self.browser.execute_cdp_cmd
        command("Emulation.setDeviceMetricsOverride",
                {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": size == PHONE})
        command("Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
        command("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        self.browser.get("about:blank")
        self.browser.get(f"{Path.cwd().as_uri()}/{page}")

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].filter((one) => !one.closest('[hidden]'))"
            ".map((one) => one.textContent.trim())", selector)

    def soon(self, condition):
        WebDriverWait(self.browser, 10).until(lambda _: condition())

    def target(self):
        """What a link has led to, once that is in sight."""
        self.soon(lambda: self.browser.execute_script(IN_SIGHT, self.one(":target")))
        return self.one(":target").text

    def test_it_leads_with_the_incident(self):
        self.show("night.html")
        self.assertEqual(self.texts("h2")[0], "Incidents")
        first = self.one("article")
        self.assertTrue(self.browser.execute_script(IN_SIGHT, first))
        for part in ("NEW orders: email", "since 2026-03-27", "owner", "orders-2026-03-27.csv:3", "tidemark ack"):
            self.assertIn(part, first.text)

    def test_a_red_cell_leads_to_its_night(self):
        for size, scripts in ((DESKTOP, False), (DESKTOP, True), (PHONE, True)):
            self.show("stored.html", size, scripts=scripts)
            self.one('#grid a[aria-label="fail on 2026-03-24"]').click()
            night = self.target() if scripts else self.one(":target").text
            self.assertRegex(night, r"2026-03-24 fail 60 \d+.* to \d+.*\n60, expected")

    def test_the_keyboard_reaches_cells_and_values(self):
        self.show("stored.html")
        self.one('#grid a[aria-label="fail on 2026-03-27"]').send_keys(Keys.ENTER)
        self.assertIn("0.55738 at least 0.9", self.target())
        self.assertEqual(self.browser.switch_to.active_element, self.one(":target"))
        self.one("#others summary").send_keys(Keys.ENTER)
        self.assertIn("2026-03-25 pass", self.one("#others table").text)

    def test_a_night_without_a_run_is_a_gap(self):
        self.show("stored.html")
        self.assertEqual(self.texts("#grid thead th")[-3:], ["Mar 25", "Mar 26", "Mar 27"])
        self.assertEqual(self.texts("#grid tbody tr:first-child td")[-3:], ["✓", "–", "✕"])

    def test_a_watch_shows_what_is_usual_beside_what_came(self):
        for size in (DESKTOP, PHONE):
            self.show("stored.html", size)
            self.assertEqual(self.texts(".watch tbody th[scope]")[:2], ["(the rows)", "order_id"])
            self.one('.watch a[aria-label="fail on 2026-03-24"]').click()
            self.assertRegex(self.target(), r"rows \d+ to \d+ 60\n")
            self.one('.watch a[aria-label="fail on 2026-03-27"]').click()
            self.assertRegex(self.target(), r"email on 2026-03-27(.|\n)*filled 9\d% to 100% 56%")

    def test_a_backtest_ranks_by_the_present_settings(self):
        self.show("backtest.html")
        self.assertIn("Judged up to 2026-03-27", self.one("h1 + p").text)
        self.assertEqual(self.texts("#ranking tbody th")[0], "emails are filled in")
        fired = [int(text.split()[1]) for text in self.texts("#ranking tbody td:nth-child(2)")]
        self.assertEqual(fired, sorted(fired, reverse=True))
        self.assertGreater(fired[0], 5)
        self.assertIn("FAIL row count", [text.replace("fail", "FAIL") for text in self.texts("#failing h3")])

    def test_a_drift_has_a_chart(self):
        self.show("stored.html")
        self.one("#search").send_keys("drift")
        self.assertGreater(self.one("#others article:not([hidden]) .line").size["width"], 20)

    def test_a_command_is_copied_by_one_click(self):
        self.show("night.html", PHONE)
        button = self.one(".command button")
        button.click()
        self.soon(lambda: button.text == "Copied")
        self.one("#search").send_keys(Keys.CONTROL, "v")
        tidemark(*self.one("#search").get_attribute("value").split()[1:], "--note", "pasted")

    def test_the_owner_is_a_filter(self):
        self.show("stored.html")
        Select(self.one("#owner")).select_by_visible_text("platform")
        self.assertEqual(self.texts("#grid tbody th"), [])
        self.assertEqual(len(self.texts(".watch tbody th[scope]")), 8)

    def test_hundreds_of_series_are_searched_and_filtered(self):
        self.show("shops.html")

        def shops():
            return [text.removeprefix("shop=").split(" zone")[0] for text in self.texts("#grid tbody small")]

        self.assertEqual(shops()[:5], [HOSTILE, "shop 107", "shop 207", "shop 307", "shop 407"])
        self.assertEqual(shops()[5:], [f"shop {n}" for n in range(500) if n % 100 != 7])
        self.assertEqual(len(self.browser.find_elements(By.CSS_SELECTOR, "img, script")), 1)
        self.one("input[value=pass]").click()
        self.assertEqual(len(shops()), 5)
        self.one("button[type=reset]").click()
        self.soon(lambda: len(shops()) == 500)
        Select(self.one("[data-tag=zone]")).select_by_visible_text("z3")
        self.one("#search").send_keys("SHOP 49")
        self.assertEqual(shops(), ["shop 491", "shop 495", "shop 499"])
        self.one("#search").send_keys(" nowhere")
        self.assertTrue(self.one("#nothing").is_displayed())

    def test_a_link_survives_another_page(self):
        self.show("fewer.html")
        anchor = self.one("#grid td a").get_attribute("hash")
        self.show("shops.html" + anchor)
        self.assertIn("2026-03-30 fail", self.target())
        self.assertIn("shop 107", self.one("article:has(:target) h3").text)

    def test_a_phone_shows_the_segment_and_the_newest_nights(self):
        self.show("fewer.html", PHONE)
        self.assertEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), PHONE[0])
        self.browser.execute_script("document.getElementById('grid').scrollIntoView()")
        cell = self.one("#grid td a")
        for element in (self.one("#grid tbody small"), cell):
            self.assertTrue(self.browser.execute_script(IN_SIGHT, element), element.text)
        self.assertGreaterEqual(min(cell.size.values()), 24)

    def test_all_text_has_contrast(self):
        for scheme in ("light", "dark"):
            for page in ("backtest.html", "stored.html"):
                self.show(page, scheme=scheme)
                contrast, text = self.browser.execute_script(LEAST_CONTRAST)
                self.assertGreaterEqual(contrast, 4.5, text)


if __name__ == "__main__":
    unittest.main()
