"""ndfit run: the account, the trace, the time limit and the baseline, on a program with known habits.

No test here depends on the machine's speed. Times are only held against the program's own clock.
"""

import collections
import json

from support import CommandTest

LONG = ("200003", "2000")  # Some hundreds of milliseconds on a CPU.


class Account(CommandTest):
    def account(self, *arguments):
        self.execute("busy_app", *arguments[:1], "0", *arguments[2:])  # It fills the driver's cache.
        report = self.report("busy_app", *arguments)
        parts = [report[key] for key in ("kernel_wall_ms", "transfer_ms", "build_ms", "rest_ms")]
        self.assertAlmostEqual(sum(parts), report["run_ms"], places=3)
        self.assertGreaterEqual(min(parts), 0)
        return report, float(self.done.stdout)

    def test_transfers_have_their_directions_counts_and_bytes(self):
        report, own_ms = self.account("transfers", "30")
        self.assertEqual([(each["direction"], each["count"], each["bytes"]) for each in report["transfers"]],
                         [(direction, 31, 30 * 2**26 + 64 * 8) for direction in ("to-device", "to-host")])
        self.assertAlmostEqual(report["transfer_ms"] / own_ms, 1, delta=0.3)
        self.assertNotIn("Nothing to gain", self.done.stderr)

    def test_a_source_that_is_built_again_is_named(self):
        report, own_ms = self.account("builds", "20")
        (source,) = report["builds"]
        self.assertEqual((source["kernel"], source["count"], source["variants"]), ("spin", 21, 1))
        self.assertGreater(source["total_ms"], own_ms / 2)
        self.assertEqual(report["cause"], "repeated-builds")

    def test_a_compile_at_a_first_launch_is_a_build_and_not_the_kernels_time(self):
        report = self.report("busy_app", "launches", "0", POCL_CACHE_DIR=str(self.dir / "pocl"))
        if not report["entries"][0]["device"].startswith(("pthread", "cpu")):
            self.skipTest("only PoCL compiles at a launch")
        self.assertGreater(report["launch_compile_ms"], report["kernel_ms"])
        self.assertGreater(report["build_ms"], report["builds"][0]["total_ms"])

    def test_a_build_beside_a_kernel_is_not_counted_twice(self):
        report, _ = self.account("overlaps", "3", *LONG)
        self.assertLess(report["build_ms"], report["builds"][0]["total_ms"])

    def test_a_kernel_has_its_file_and_its_extremes(self):
        self.write("kernels/spin.cl", "\n\nkernel void spin(global uint2* out, uint rounds) {\r\n")
        (entry,) = self.report("busy_app", "waits", "3", *LONG)["entries"]
        self.assertEqual((entry["file"], entry["line"]), ("kernels/spin.cl", 3))
        self.assertLess(entry["least_ms"], entry["measured_device_ms"])  # The first launch is short.
        self.assertGreaterEqual(entry["greatest_ms"], entry["measured_device_ms"])


class Traces(CommandTest):
    def trace(self, *arguments, flags=(), **options):
        self.ndfit("run", "--trace", "trace.json", *flags, *arguments, **options)
        trace = self.read_json("trace.json")
        return trace, [event for event in trace["traceEvents"] if event["ph"] == "X"]

    def test_each_piece_of_a_program_that_never_waits_has_an_event_and_none_overlap(self):
        trace, events = self.trace("busy_app", "launches", "2000", "100003")
        pieces = [event for event in events if event["name"] == "spin"]
        self.assertEqual(sum(piece["args"]["global"][0] for piece in pieces), 2001 * 100003)
        self.assertGreater(len(pieces), 2001)
        self.assertEqual({event["cat"] for event in events}, {"kernel", "transfer", "build", "wait"})
        self.assertIsNone(trace["otherData"]["left_out"])

        names = {event["tid"]: event["args"]["name"] for event in trace["traceEvents"] if event["ph"] == "M"}
        self.assertEqual(sorted(names.values()), ["queue 1", "thread 1"])
        ends = collections.defaultdict(float)
        for event in sorted(events, key=lambda event: (event["ts"], event["dur"])):
            self.assertGreater(event["ts"], ends[event["tid"]] - 0.002)
            ends[event["tid"]] = event["ts"] + event["dur"]
        self.assertLess(max(ends.values()), 1000 * trace["otherData"]["run_ms"])

    def test_it_survives_a_crash_and_says_what_it_lacks(self):
        trace, events = self.trace("busy_app", "crash", "2", "65536", "2000", status=-6)
        self.assertEqual([event["dur"] > 0 for event in events if event["name"] == "spin"],
                         [True, True, True, False])
        self.assertIn("no duration for 1 command", trace["otherData"]["left_out"])

    def test_a_path_that_cannot_be_written_stops_the_run(self):
        self.assert_refuses("cannot write", "run", "--trace", "no/trace.json", "touch", "ran")
        self.assert_refuses("both name", "run", "--trace", "x", "--report", "x", "touch", "ran")
        self.assertFalse((self.dir / "ran").exists())


class TimeLimits(CommandTest):
    def entry(self, *arguments, **options):
        (entry,) = self.report("busy_app", *arguments, flags=["--max-launch", "5"], **options)["entries"]
        return entry

    def test_a_launch_is_sliced_with_null_and_with_its_own_local_size(self):
        self.assertGreater(self.entry("launches", "1", *LONG)["slices"], 16)
        entry = self.entry("launches", "1", "200000", "2000", "50")
        self.assertEqual((entry["sliced_launches"], entry["used"]["local"]), (2, [50]))

    def test_a_user_event_that_is_set_later_does_not_deadlock_it(self):
        for habit in ("gated", "held"):
            self.assertEqual(self.entry(habit, "2", *LONG)["sliced_launches"], 3)

    def test_another_threads_blocking_read_does_not_lift_the_limit(self):
        self.assertEqual(self.entry("reader", "2", *LONG)["sliced_launches"], 3)

    def test_a_launch_of_one_group_is_named_with_the_reason(self):
        self.assertIn("no more groups", self.entry("launches", "1", "1", "100000000")["not_sliced"])

    def test_the_driver_still_refuses_an_illegal_local_size(self):
        report = self.report("busy_app", "launches", "1", *LONG, "64", flags=["--max-launch", "5"], status=1)
        self.assertEqual((report["launches"], report["refusals"][0]["error"]), (0, -54))

    def test_a_kernel_that_cannot_be_sliced_is_named_with_the_reason(self):
        self.assertIn("get_local_id", self.entry("grouped", "1", "65536")["not_sliced"])
        self.assertIn("spin_in_groups could not be sliced", self.done.stderr)

    def test_the_variable_takes_a_time_as_people_type_it(self):
        for value in ("5", " 5.0 MS\r", "5ms"):
            report = self.report("busy_app", "launches", "0", *LONG, NDFIT_MAX_LAUNCH_MS=value)
            self.assertIn("the limit of 5.00 ms", " ".join(report["headline"]))
        for value in ("fast", "-5", "5 s", "nan"):
            self.assert_refuses(f"'{value}'", "run", "--max-launch", value, "true")


class Baselines(CommandTest):
    PROGRAM = ("busy_app", "waits", "3", "65536", "500")

    def compare(self, factor, *program, **options):
        """Against this program's own report, with its times multiplied."""
        report = self.report(*self.PROGRAM)
        for key in ("measured_device_ms", "least_ms", "quiet_ms"):
            report["entries"][0][key] *= factor
        self.write("before.json", "\ufeff" + json.dumps(report, indent=1).replace("\n", "\r\n"))
        return self.report(*program, flags=["--baseline", "before.json"], **options)["baseline"]

    def test_only_a_slower_kernel_fails_a_program_that_succeeded(self):
        self.assertEqual(self.compare(0.02, *self.PROGRAM, status=1)[0]["change"], "slower")
        self.assertIn("1 kernel is clearly slower", self.done.stderr)
        self.assertEqual(self.compare(50, *self.PROGRAM)[0]["change"], "faster")
        self.compare(0.02, "sh", "-c", " ".join(self.PROGRAM) + "; exit 7", status=7)

    def test_a_run_with_none_of_its_kernels_does_not_pass(self):
        self.assertEqual(self.compare(1, "true", status=2)[0]["change"], "removed")
        self.assertIn("nothing was checked", self.done.stderr)

    def test_a_file_that_is_no_baseline_stops_the_run(self):
        self.report("true")
        damaged = dict(self.read_json("report.json"), entries=[{"measured_device_ms": "long"}])
        for name, cause in (("missing.json", "cannot read"), ("report.json", "no timed kernel"), ("", "empty"),
                            (self.write("damaged.json", json.dumps(damaged)), "is damaged")):
            self.assert_refuses(cause, "run", "--baseline", name, "touch", "ran")
        self.assertFalse((self.dir / "ran").exists())
