"""A skipped test never looks like a pass."""

import pathlib
import sys

from support import CommandTest

HERE = pathlib.Path(__file__).resolve().parent
CHECK = HERE.parent / "support/check_skips.sh"
MODULE = """import unittest
class Sample(unittest.TestCase):
    def test_absent(self): self.skipTest("it needs a package")
    def test_passes(self): pass
    def test_fails(self): self.fail()
"""


class Skips(CommandTest):
    def run_cases(self, *names, status=0):
        self.write("sample.py", MODULE)
        return self.execute(sys.executable, "-m", "support", *(f"sample.Sample.{name}" for name in names),
                            status=status, PYTHONPATH=HERE, NDFIT_TEST_SKIPS="skips.txt").stdout

    def test_a_module_counts_as_skipped_only_if_nothing_ran(self):
        self.assertIn("was skipped", self.run_cases("test_absent"))
        self.assertEqual(self.run_cases("test_absent", "test_passes"), "")
        self.assertEqual(self.run_cases("test_absent", "test_fails", status=1), "")

    def test_an_unlisted_skip_is_shown_and_fails_a_strict_run(self):
        self.run_cases("test_absent", "test_passes")
        for strict, status in (("", 0), ("1", 1)):
            shown = self.execute(CHECK, "skips.txt", status=status, NDFIT_TEST_STRICT=strict).stdout
            self.assertIn("sample.Sample.test_absent: it needs a package", shown)

    def test_a_listed_skip_is_shown_and_passes_a_strict_run(self):
        listed = CHECK.with_name("allowed_skips.txt")
        shown = self.execute(CHECK, listed, NDFIT_TEST_STRICT="1").stdout
        self.assertEqual(shown.count("as allowed"), len(listed.read_text().splitlines()))
