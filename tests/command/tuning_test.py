"""ndfit run --tune. No test depends on more than that a cliff is slow."""

import os
import signal
import subprocess
from pathlib import Path

from support import CommandTest

SIZED = ("plain_app", "sized", "1194877", "1")


class Tuning(CommandTest):
    def test_one_run_with_one_launch_cures_a_size_dependent_kernel_for_later_runs(self):
        self.assertIn("one run with --tune, or the guard", " ".join(self.report(*SIZED)["headline"]))

        report = self.report(*SIZED, flags=["--tune"])
        self.assertEqual((report["launches"], report["results_stored"]), (1, 1))
        (rehearsal,) = report["rehearsals"]
        self.assertEqual((rehearsal["strategy"], rehearsal["stored"]), ("twin", True))
        self.assertRegex(rehearsal["edit"], r"^line \d+ of its source: .*: \d+\.\d times")
        self.assertIn("ndfit: tuning sized over 1,194,877...\n", self.done.stderr)

        (result,) = self.json("store")["results"]
        for learns in ("1", "0"):
            (entry,) = self.report(*SIZED, NDFIT_LEARN=learns)["entries"]
            self.assertEqual((entry["twin_form"], entry["used"]["local"]),
                             (result["twin_form"], result["local"]))
        self.assertEqual(self.report(*SIZED, NDFIT_TWINS="0")["reshaped_launches"], 0)

        self.ndfit("store", "clear")
        self.assertEqual([path for path in (self.dir / "store").rglob("*") if path.is_file()], [])

    def test_the_edit_names_the_file_that_holds_the_kernel(self):
        self.write("kernels.cl", Path(__file__).with_name("plain_app.cpp").read_text())
        (rehearsal,) = self.report(*SIZED, flags=["--tune", "--budget", "2"])["rehearsals"]
        name, line = rehearsal["edit"].split(":")[:2]
        self.assertIn("kernel void sized", (self.dir / name).read_text().splitlines()[int(line) - 1])

    def test_an_interrupted_run_keeps_what_it_has_finished(self):
        script = "plain_app splittable 1194877 1; exec sleep 600"
        with subprocess.Popen(["ndfit", "run", "--tune", "--budget", "1", "--", "sh", "-c", script],
                              env=self.env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                              text=True, start_new_session=True) as child:
            next(line for line in child.stderr if line.startswith("ndfit: tuned"))
            os.killpg(child.pid, signal.SIGKILL)
        self.assertEqual(len(self.json("store")["results"]), 1)

    def test_the_report_says_why_nothing_was_tuned(self):
        report = self.report("plain_app", "grouped", "4096", "1", flags=["--tune"])
        self.assertIn("Nothing was tuned", report["headline"][0])
        report = self.report(*SIZED, flags=["--tune", "--budget", "0.1"], NDFIT_STORE=self.write("file", ""))
        self.assertEqual(report["results_stored"], 0)
        self.assertIn("cannot be written", report["rehearsals"][0]["outcome"])

    def test_a_budget_needs_tuning_and_a_number(self):
        self.assert_refuses("--tune", "run", "--budget", "5", "--", "true")
        for word in ("soon", "NaN", "0"):
            self.assert_refuses("--budget", "run", "--tune", "--budget", word, "--", "true")

    def test_a_search_that_the_budget_ended_is_made_again(self):
        for _ in range(2):
            report = self.report(*SIZED, flags=["--tune", "--budget", "0.01"])
            self.assertIn("the budget ended the search", report["rehearsals"][0]["outcome"])

    def test_clearing_the_store_removes_the_source_that_a_run_kept(self):
        cache = self.dir / "cache"
        self.report("plain_app", "cached", "4096", "1", XDG_CACHE_HOME=cache)
        self.assertEqual(self.json("store", "clear", XDG_CACHE_HOME=cache)["removed_sources"], 1)
        self.assertEqual([path for path in (cache / "ndfit").rglob("*") if path.is_file()], [])
