"""measure, sweep, predict, tune and store. No test depends on how fast anything is."""

import csv
import json
import xml.etree.ElementTree

from support import SAXPY, CommandTest

MEASURE = ("measure", "k.cl", "100003")


class Measure(CommandTest):
    def test_times_and_rates_are_kept_apart(self):
        self.write("my dir/a.h", SAXPY)
        self.write("my dir/k.cl", '\ufeff#include "a.h"\r\n')
        result = self.json("measure", "my dir/k.cl", "1009x3", "--arg", "a=2.5", "--flops", "2*x*Y",
                           "--bytes", "12*N")
        for side in (result["driver"], result["advice"]):
            self.assertAlmostEqual(side["gflops"], 2 * 3027 / side["kernel_ms"] / 1e6)
            self.assertAlmostEqual(side["gb_per_s"], 6 * side["gflops"])
            self.assertAlmostEqual(side["share_of_peak_gflops"], side["gflops"] / result["peak"]["gflops"])
        self.assertIn(result["limit"], ("compute", "memory", "launch"))

    def test_a_macros_name_means_its_value(self):
        def flops(expression, *more):
            side = self.json("measure", "k.cl", "64", "-a", "w=0x10", "--flops", expression, *more)["driver"]
            return round(side["gflops"] * side["kernel_ms"] * 1e6)

        self.write("k.cl", "#define e (2 * 5)\n#define Z get_global_id(0)\n"
                           "kernel void k(global int* a, int w) { a[Z] = w; }")
        self.assertEqual(flops("N*n*w*e + 2.e+3", "-D", "n=1000u"), 64 * 1000 * 16 * 10 + 2000)
        self.assertEqual(flops("macro.N * range.N", "--options=-DN=3"), 192)
        for message, expression in (("write macro.N for 3, or range.N for 64", "N^3"), ("no plain number", "Z")):
            self.assert_refuses(message, "measure", "k.cl", "64", "-a", "w=1", "-D", "N=3", "--flops", expression)

    def test_a_parameters_name_means_its_value(self):
        def flops(name, expression, *more):
            self.write("k.cl", f"kernel void k(global int* a, int loop_count, int {name}) {{"
                               f"  a[get_global_id(0)] = {name} + loop_count; }}")
            side = self.json("measure", "k.cl", "32x2", "--arg", f"loop_count=2*arg.{name}", *more,
                             "--flops", expression)["driver"]
            return round(side["gflops"] * side["kernel_ms"] * 1e6)

        self.assertEqual(flops("n", "N*n + LOOP_COUNT", "--arg", "n=1_000"), 66000)
        self.assertEqual(flops("x", "Floor(x/2) * X", "--arg", "x=5"), 64)
        self.assertEqual(flops("N", "N", "--arg", "N=N"), 64)
        self.assertEqual(flops("N", "arg.N * range.N", "--arg", "N=3"), 192)
        for expression in ("2*N^3", "n"):
            self.assert_refuses("write arg.N for 3, or range.N for 64", "measure", "k.cl", "32x2",
                                "-a", "N=3", "-a", "loop_count=1", "--flops", expression)

    def test_an_impossible_rate_is_flagged(self):
        self.write("k.cl", SAXPY)
        result = self.json(*MEASURE, "--arg", "a=2", "--flops", "1e9*N")
        self.assertEqual((result["above_peak"], result["outputs"]), (True, "identical"))

    def test_templates_run_with_local_memory_sized_by_the_group(self):
        self.write("k.cl", self.ndfit("template", "reduce_sum").stdout)
        self.assert_refuses("--arg scratch=LENGTH", *MEASURE)
        self.assertEqual(self.json(*MEASURE, "--arg", "scratch=L")["advice"]["strategy"], "pad")

    def test_a_bad_argument_gets_the_flag_to_mend(self):
        self.write("k.cl", "typedef float real;\nkernel void k(global real* v, int n) { v[n] = 1; }")
        self.assert_refuses("--type 'real=TYPE'", *MEASURE, "--type", "real=quad")
        typed = (*MEASURE, "--type", "real=float")
        self.assert_refuses("--arg n=VALUE", *typed)
        self.assert_refuses("it has (v, n)", *typed, "--arg", "m=1")
        self.assert_refuses("does not fit the type int", *typed, "--arg", "n=2^31")
        self.assert_refuses("the device allows", *typed, "--arg", "n=0", "--arg", "v=N^3")
        self.assert_refuses("--arg v=LENGTH", *typed, "--arg", "n=N")

    def test_every_launch_finds_the_same_inputs(self):
        self.write("k.cl", """kernel void k(global int* next, global int* out) {
                                  out[(size_t)atomic_inc(next) / get_global_size(0) << 32] = 1; }""")
        result = self.json(*MEASURE, "--arg", "next=1", "--ints-below", "1")
        self.assertEqual(result["outputs"], "identical")

    def test_a_kernel_that_does_not_build_shows_the_log(self):
        self.write("k.cl", "\nkernel void k() { oops; }")
        self.assertRegex(self.ndfit(*MEASURE, status=2).stderr, "k.cl:2:.*oops")

    def test_a_crash_and_a_hang_get_a_message(self):
        self.write("k.cl", """kernel void crash(global int* a) { a[get_global_id(0) << 32] = 1; }
                              kernel void hang(global volatile int* a) { while (a[0] >= 0) {} }""")
        self.assertIn("the kernel crashed", self.ndfit(*MEASURE, "-k", "crash", status=2).stderr)
        self.assert_refuses("did not finish in 2 s", *MEASURE, "-k", "hang", "--timeout", "2")


class Sweep(CommandTest):
    def test_it_adds_primes_and_writes_every_format(self):
        self.write("k.cl", SAXPY)
        done = self.ndfit("sweep", "k.cl", "2^13", "2^15", "--arg", "a=1", "--steps", "1",
                          "--svg", "s.svg", "--csv", "s.csv", "--save", "s.json")
        self.assertLessEqual(max(map(len, done.stdout.splitlines())), 100)
        sizes = [point["items"] for point in self.read_json("s.json")["points"]]
        self.assertEqual(sizes, [8192, 8209, 16384, 16411, 32749, 32768])
        rows = csv.DictReader((self.dir / "s.csv").read_text().splitlines())
        self.assertEqual([int(row["items"]) for row in rows if row["launch"] == "driver"], sizes)
        chart = xml.etree.ElementTree.parse(self.dir / "s.svg")
        self.assertEqual(len(chart.findall("{*}circle")), 12)
        self.assertFalse(self.json("predict", "20000", "s.json")["extrapolated"])

    def test_a_size_that_fails_keeps_those_before_it(self):
        self.write("k.cl", SAXPY)
        self.assert_refuses("at 2,048, the kernel wrote past", "sweep", "k.cl", "1024", "4096", "--steps",
                            "1", "--arg", "a=1", "--arg", "y=2000", "--save", "s.json")
        self.assertEqual(len(self.read_json("s.json")["points"]), 2)

    def test_two_sweeps_of_format_1_share_a_range_by_rows(self):
        for name, ms in (("fast", 1), ("slow", 3)):
            points = [{"items": n, "advice": {"launch_ms": ms * n / 1e6}} for n in (1000, 10**7)]
            self.write(name, json.dumps({"format": "ndfit-sweep", "format_version": 1,
                                         "device": name, "points": points}))
        fast, slow = self.json("predict", "1009x1000", "fast", "slow")["devices"]
        self.assertEqual((fast["items"], slow["items"]), (1009 * 750, 1009 * 250))
        self.assertAlmostEqual(fast["launch_ms"], slow["launch_ms"])


class Tune(CommandTest):
    def test_it_checks_each_trial_and_stores_only_a_winner(self):
        self.write("k.cl", SAXPY)
        result = self.json("tune", "k.cl", "100003", "--arg", "a=2", "--trials", "3", "--budget", "60")
        self.assertEqual([trial["output_matches"] for trial in result["trials"]], [True] * 5)
        self.assertEqual(result["trials"][0]["strategy"], "plain")
        store = self.json("store")
        stored = [each["local"] for each in store["results"] + store["kept_as_written"]]
        self.assertEqual(stored, [result["winner"] and result["winner"]["local"]])
        self.assertEqual(self.json("store", "clear")["removed"], 1)
        self.assertEqual(self.json("store")["results"], [])

    def test_a_kernel_that_sees_its_group_is_refused(self):
        self.write("k.cl", "kernel void k(global int* a) { a[get_local_id(0)] = 1; }")
        self.assert_refuses("get_local_id", "tune", "k.cl", "1024")
