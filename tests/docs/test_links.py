"""Every relative link leads to a file and a heading, and every file that the text names exists."""

import re
import unittest
from pathlib import Path

from tests.docs.pages import MANUAL, PAGES, code_in, without_blocks


def links(page):
    targets = re.findall(r'(?:\]\(|src=")([^)"\s]+)', re.sub(r"`[^`]*`", "", without_blocks(page.read_text())))
    return [target for target in targets if not re.match(r"[a-z]+:", target)]


def anchors(page):
    """As GitHub and GitLab make them from the headings."""
    headings = re.findall(r"^#+ (.*)", without_blocks(page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Links(unittest.TestCase):
    def test_links_lead_somewhere(self):
        for page in PAGES:
            for link in links(page):
                with self.subTest(page=str(page), link=link):
                    name, _, anchor = link.partition("#")
                    target = page.parent / name if name else page
                    self.assertTrue(target.exists(), "no such file")
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_every_page(self):
        self.assertEqual({str(page) for page in MANUAL} - set(links(Path("README.md"))), set())

    def test_named_files_exist(self):
        """A path counts if it starts in one of the project's folders, and holds no placeholder in capitals."""
        folders = {path.name for path in Path().iterdir() if path.is_dir()} - {"build", "out"}
        for page in PAGES:
            for code in code_in(page.read_text()):
                path = re.fullmatch(r"([a-z.-]+)/[a-z0-9_./-]*", code.text)
                if code.kind == "inline" and path and path[1] in folders:
                    with self.subTest(page=str(page), path=code.text):
                        self.assertTrue(Path(code.text).exists())
