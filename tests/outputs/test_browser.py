"""The index, the notes and the player, worked in a browser."""

import time

from .chromium import Browser
from .support import BROKEN, DAMPED, ODD_NAMES, PENDULUM, ScratchCase, plumbline, write_models

SHOWN = "#models tbody tr:not([hidden]) td.name"
FRAME = "Number(document.getElementById('position').value)"
PICTURE = "document.getElementById('stage').toDataURL()"


class Pages(ScratchCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        models = {"rig 10": BROKEN, "rig 9": PENDULUM, ODD_NAMES[0]: PENDULUM, ODD_NAMES[1]: DAMPED}
        folder = write_models(cls.scratch / "models", models)
        cls.index, cls.player = cls.scratch / "out/index.html", cls.scratch / "player.html"
        plumbline("verify", folder, "-o", cls.index.parent, codes=(2,))
        plumbline("animate", folder / f"{ODD_NAMES[1]}.yaml", "--frames", "3001", "-o", cls.player)
        cls.browser = Browser(cls.scratch / "profile")
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.heard("Runtime.exceptionThrown"), [])
        wanted = [event["request"]["url"] for event in self.browser.heard("Network.requestWillBeSent")]
        self.assertEqual([url for url in wanted if not url.startswith("data:") and ".html" not in url], [])

    def test_the_index_filters_by_text_and_by_verdict(self):
        self.browser.open(self.index)
        self.assertEqual(self.browser.texts(SHOWN), ["rig 10", ODD_NAMES[1], ODD_NAMES[0], "rig 9"])
        self.browser.click("#search")
        self.browser.type("RIG ")
        self.assertEqual(self.browser.texts(SHOWN), ["rig 10", "rig 9"])
        self.browser.click("#filters [data-verdict=pass]")
        self.assertEqual(self.browser.texts(SHOWN), ["rig 9"])
        self.assertEqual(self.browser.texts("#shown"), ["1 of 4 shown"])
        self.browser.open(self.index, self.browser.value("location.hash"))
        self.assertEqual(self.browser.texts(SHOWN), ["rig 9"])

    def test_the_index_sorts_both_ways_with_numbers_in_order(self):
        self.browser.open(self.index, "#search=rig")
        self.browser.click("#models th.name button")
        self.assertEqual(self.browser.texts(SHOWN), ["rig 9", "rig 10"])
        self.browser.click("#models th.name button")
        self.assertEqual(self.browser.texts(SHOWN), ["rig 10", "rig 9"])

    def test_a_link_leads_to_the_note_of_an_odd_name_and_its_pictures_load(self):
        for name, verdict in zip(ODD_NAMES, ("pass", "fail")):
            self.browser.open(self.index)
            self.browser.click(f"#models [data-verdict={verdict}] a")
            self.browser.wait_for("document.body?.className == 'note' && document.readyState == 'complete'")
            self.assertEqual(self.browser.texts("h1"), [name])
            self.assertEqual(self.browser.texts("script"), [])
            widths = self.browser.value("[...document.images].map((image) => image.naturalWidth)")
            self.assertGreater(len(widths), 2)
            self.assertNotIn(0, widths)

    def test_no_page_is_wider_than_a_phone(self):
        self.browser.resize(360, 740)
        self.addCleanup(self.browser.resize, 1280, 900)
        for page in (self.index, self.player, *self.index.parent.glob("*/note.html")):
            self.browser.open(page)
            self.assertLessEqual(self.browser.value("document.documentElement.scrollWidth"), 360, page)

    def test_the_player_steps(self):
        self.browser.open(self.player)
        self.assertEqual(self.browser.texts("h1"), [ODD_NAMES[1]])
        first = self.browser.value(PICTURE)
        for button, clock in (("back", "0"), ("forward", "0.001"), ("forward", "0.002"), ("back", "0.001")):
            self.browser.click(f"#{button}")
            self.assertEqual(self.browser.texts("#clock"), [f"t = {clock}"])
        self.browser.click("#position")
        self.assertAlmostEqual(self.browser.value(FRAME), 1500, delta=5)
        self.assertNotEqual(self.browser.value(PICTURE), first)

    def test_the_player_plays_and_pauses(self):
        self.browser.open(self.player)
        self.browser.click("#play")
        self.browser.wait_for(f"{FRAME} > 3")
        self.assertEqual(self.browser.texts("#play"), ["Pause"])
        self.browser.click("#play")
        paused = self.browser.value(FRAME)
        time.sleep(0.3)
        self.assertEqual(self.browser.value(FRAME), paused)

    def test_the_speed_sets_the_frames_per_second(self):
        """The test hands out the browser's ticks itself, so the machine's load does not matter."""
        for speed, frames in (("0.1", 10), ("1", 100), ("4", 400)):
            self.browser.open(self.player)
            self.browser.value("requestAnimationFrame = (call) => { window.tick = call; }")
            self.browser.value(f"document.getElementById('speed').value = '{speed}'")
            self.browser.click("#play")
            self.browser.value("tick(1000); tick(3000)")
            self.assertEqual(self.browser.value(FRAME), frames)
