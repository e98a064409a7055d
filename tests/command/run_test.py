"""ndfit run, on programs of the tests' own."""

import os
import signal
import subprocess
import sys

from support import CommandTest

PRIME = ("plain_app", "splittable", "1194877", "3")

# Opens the loader named by its argument, as bindings do.
DLOPEN = """import ctypes, sys
count = ctypes.c_uint()
assert ctypes.CDLL(sys.argv[1]).clGetPlatformIDs(0, None, ctypes.byref(count)) == 0 < count.value
"""


class Run(CommandTest):
    def test_a_prime_is_split_and_reported(self):
        report = self.report(*PRIME, flags=["--time"])
        (entry,) = report["entries"]
        self.assertEqual((entry["kernel"], entry["launches"]), ("splittable", 3))
        self.assertEqual((entry["strategy"], entry["driver"]["local"]), ("split", [1]))
        self.assertGreater(entry["measured_device_ms"], 0)
        self.assertIsNone(entry["edit"])
        self.assertRegex(self.done.stderr, r"1,194,877 +NULL +split \d+ +3 ")
        self.assertNotIn("ndfit", self.done.stdout)

    def test_observing_changes_nothing(self):
        (entry,) = self.report(*PRIME, flags=["--observe"])["entries"]
        self.assertEqual((entry["strategy"], entry["used"]), ("plain", entry["driver"]))
        self.assertIn("switched off", entry["reason"])
        orphan = self.ndfit("run", "--observe", "env", "-u", "NDFIT_RUN_LEDGER", *PRIME, NDFIT_LOG="1")
        self.assertIn("over 1194877: plain", orphan.stderr)

    def test_what_is_left_alone_says_why_and_where(self):
        for arguments, reason, cause in (
                (("splittable", "4096", "1", "1"), "gave the local size", "local-size-given"),
                (("sized", "10007", "1"), "get_global_size, line 5", "size-dependent"),
                (("grouped", "4096", "1", "64"), "get_local_size, line 6", "group-dependent"),
                (("linked", "4096", "1"), "clLinkProgram", "linked")):
            report = self.report("plain_app", *arguments)
            (entry,) = report["entries"]
            self.assertIn(reason, entry["reason"])
            self.assertEqual((report["untouched_ms"], entry["saved_ms"]), ({cause: entry["total_ms"]}, 0))
            self.assertNotIn("cached", self.done.stderr)

    def test_child_processes_are_merged(self):
        prime = " ".join(PRIME)
        report = self.report("sh", "-c", f"plain_app splittable 1048576 9; {prime}; {prime}")
        self.assertEqual(report["processes"], 3)
        self.assertCountEqual([(each["size"], each["launches"]) for each in report["entries"]],
                              [([1194877], 6), ([1048576], 9)])

    def test_a_crash_keeps_its_signal_and_its_report(self):
        report = self.report("plain_app", "crash", "1194877", "3", status=-signal.SIGABRT)
        self.assertEqual(report["launches"], 3)

    def test_ever_new_sizes_are_all_counted_in_few_entries(self):
        report = self.report("plain_app", "restless", "100000", "1000")
        self.assertEqual(sum(each["launches"] for each in report["entries"]), 1000)
        self.assertLess(len(report["entries"]), 200)

    def test_the_page_needs_no_other_file_and_keeps_text_as_text(self):
        self.ndfit("run", "--report", "r.html", "--", "env", "A=<script>&", *PRIME)
        page = (self.dir / "r.html").read_text()
        self.assertIn("A=&lt;script&gt;&amp;", page)
        self.assertIn(">1,194,877", page)
        self.assertNotRegex(page, "<script|src=|http")


class PassingThrough(CommandTest):
    def test_arguments_streams_and_status(self):
        done = self.ndfit("run", "--", "sh", "-c", 'cat; printf "[%s]" "$@"; echo e >&2; exit 7', "sh",
                          "", "a b", "--", "--json", "[1,2]", "advise", stdin="in", status=7)
        self.assertEqual(done.stdout, "in[][a b][--][--json][[1,2]][advise]")
        self.assertTrue(done.stderr.startswith("e\n"))

    def test_signals(self):
        script = "trap 'exit 9' TERM; echo; while :; do sleep 0.05; done"
        with subprocess.Popen(["ndfit", "run", "--", "sh", "-c", script], stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL) as child:
            child.stdout.readline()
            child.terminate()
            self.assertEqual(child.wait(60), 9)

    def test_a_signal_arrives_once_whether_sent_to_the_process_or_its_group(self):
        script = ("import signal; s = [signal.SIGRTMIN]; signal.pthread_sigmask(signal.SIG_BLOCK, s);"
                  "print(flush=True); signal.sigwait(s); exit(signal.sigtimedwait(s, 0.5) is not None)")
        for send in (os.kill, os.killpg):
            with subprocess.Popen(["ndfit", "run", "--", sys.executable, "-c", script],
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                                  start_new_session=True) as child:
                child.stdout.readline()
                send(child.pid, signal.SIGRTMIN)
                self.assertEqual(child.wait(60), 0)

    def test_a_stop_and_a_closed_stream_reach_the_caller(self):
        with subprocess.Popen(["ndfit", "run", "--", "sh", "-c", "exec >&-; kill -STOP $$; exit 3"],
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            self.assertEqual(child.stdout.read(), b"")
            self.assertTrue(os.WIFSTOPPED(os.waitpid(child.pid, os.WUNTRACED)[1]))
            child.send_signal(signal.SIGCONT)
            self.assertEqual(child.wait(60), 3)

    def test_a_missing_program_and_an_unwritable_report(self):
        self.assertIn("No such file", self.ndfit("run", "--", "./absent", status=127).stderr)
        self.assert_refuses("cannot write", "run", "--report", "no/r.json", "--", "touch", "ran")
        self.assertFalse((self.dir / "ran").exists())

    def test_other_layers_stay_even_after_the_loader_has_read_the_list(self):
        script = DLOPEN + "import os; os.system('echo $OPENCL_LAYERS')"
        done = self.ndfit("run", "--", sys.executable, "-c", script, "libOpenCL.so.1",
                          OPENCL_LAYERS="one.so:two.so")
        self.assertRegex(done.stdout, r"libndfit_layer.so:one.so:two.so\n")
