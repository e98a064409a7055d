"""advise, devices, check and template."""

import json
import os
import pty

from support import SAXPY, CommandTest

RETURNS_EARLY = """// größe
kernel void early(global int* a, int n) {
  if (get_global_id(0) >= n) return;
  barrier(CLK_LOCAL_MEM_FENCE);
}
kernel void other(global int* a) { a[ID(0)] = 1; }
"""


class Advise(CommandTest):
    def test_a_refused_size_is_offered_the_padded_range_and_no_praise(self):
        advice = self.json("advise", "1000003", "-l", "64", "-d", "gtx-1080")
        self.assertRegex(advice["problem"]["message"], r"\(-54\)\. With the guard .* 1,000,064\.$")
        self.assertNotIn("busy", advice["diagnosis"])
        self.assertIn("is legal", self.json("advise", "1000", "-l", "64", "-d", "gtx-1080")["problem"]["message"])

    def test_low_occupancy_gets_the_nearest_size_that_cures_it(self):
        for size, local, device, cure in (("2^20", "32", "gtx-1080", "64"), ("2^20", "1024", "rtx-3090", "512"),
                                          ("1024x1024", "8x4", "h100", "16x4")):
            diagnosis = self.json("advise", size, "-l", local, "-d", device)["diagnosis"]
            self.assertIn(f"A local size of {cure} raises that to 100%", diagnosis)
            self.assertNotIn("busy", diagnosis)

    def test_a_cure_for_occupancy_brings_no_new_fault(self):
        self.write("k.cl", "kernel void k(global int* a) { a[get_global_id(0) * 1024 + get_global_id(1)] *= 2; }")
        said = self.ndfit("advise", "1024x1024", "-l", "1x32", "-d", "gtx-1080", "-f", "k.cl").stdout
        self.assertIn("local[] = {1, 64}", said)
        self.assertIn("local[] = {32}", self.ndfit("advise", "640", "-l", "32", "-d", "gtx-1080").stdout)
        self.assertIn("local[] = {1, ", self.ndfit("advise", "1024x1024", "-d", "mali", "-f", "k.cl").stdout)

    def test_a_prime_is_split_on_phones_and_macs_unless_a_short_group_is_allowed(self):
        self.write("k.cl", SAXPY)
        arm = "-cl-arm-non-uniform-work-group-size"
        for device, options, strategy in (
                ("mali-g78", "", "split"), ("adreno-740", "", "split"), ("apple-m1", "", "split"),
                ("videocore-iv", "", "plain"), ("generic-gpu", "", "plain"),
                ("adreno-740", "-cl-std=CL2.0", "non-uniform"), ("apple-m1", "-cl-std=CL2.0", "split"),
                ("mali-g52", arm, "non-uniform"), ("adreno-740", arm, "split"),
                ("mali-g52", arm + " -cl-uniform-work-group-size", "split")):
            advice = self.json("advise", "1194877", "-d", device, "-f", "k.cl", "--options=" + options)
            self.assertEqual(advice["advice"]["strategy"], strategy, (device, options))

    def test_fail_below_fails_a_wrong_order_that_another_size_would_mend(self):
        for index, local, status in (("x * 1024 + y", "256x1", 1), ("x * 1024 + y", "1x256", 0),
                                     ("y * 1024 + x", "1x256", 1), ("y * 1024 + x", "256x1", 0)):
            self.write("k.cl", "kernel void k(global int* a) { size_t x = get_global_id(0), "
                               f"y = get_global_id(1); a[{index}] = 1; }}")
            done = self.ndfit("advise", "1024x1024", "-l", local, "-d", "h100", "-f", "k.cl",
                              "--fail-below", "0.5", status=status)
            self.assertEqual("a row apart" in done.stderr, bool(status))

    def test_a_prime_wastes_63_lanes_of_64(self):
        advice = self.json("advise", "1,194,877", "--device", "Radeon HD 5750")
        self.assertEqual(advice["driver"]["local"], [1])
        self.assertEqual(advice["driver"]["wavefronts"], 1194877)
        self.assertEqual(advice["driver"]["lane_use"], 1 / 64)
        self.assertFalse(advice["driver"]["rule_verified"])
        self.assertEqual(advice["advice"]["wavefronts"], 18670)
        self.assertEqual(advice["guarded"]["global"], [1195008])
        self.assertTrue(advice["diagnosis"].startswith("1,194,877 is prime, so"))
        self.assertEqual(len(advice["good_sizes"]), 2)
        for (size,) in advice["good_sizes"]:
            nearby = self.json("advise", str(size), "-d", "radeon-hd-5750")
            self.assertGreater(nearby["driver"]["lane_use"], 0.9)

    def test_a_product_of_two_large_primes_is_not_called_prime(self):
        diagnosis = self.json("advise", "1761303163", "-d", "radeon-hd-5750")["diagnosis"]
        self.assertIn("has no divisor from 2 to 256", diagnosis)

    def test_a_prime_is_blamed_only_where_the_driver_minds_it(self):
        self.assertNotIn("prime", self.json("advise", "6x4099", "-d", "h100")["diagnosis"])
        diagnosis = self.json("advise", "2003x1009", "-d", "h100")["diagnosis"]
        self.assertTrue(diagnosis.startswith("2,003 is prime, so"))

    def test_the_arguments_settle_the_order_in_memory(self):
        self.write("k.cl", """kernel void k(global float* a, int across, int down) {
          a[get_global_id(0) * across + get_global_id(1) * down] += 1; }""")
        command = ("advise", "2039x2039", "-d", "h100", "-f", "k.cl")
        self.assertIn("--arg across=VALUE --arg down=VALUE", " ".join(self.json(*command)["notes"]))
        rows = self.json(*command, "-a", "across=1", "-a", "down=X")
        columns = self.json(*command, "-a", "across=Y", "-a", "down=1", "-a", "a=N")
        self.assertIn("In memory, x is contiguous.", rows["notes"])
        self.assertIn("In memory, y is contiguous.", columns["notes"])
        self.assertGreater(rows["advice"]["local"][0], columns["advice"]["local"][0])
        self.assert_refuses("no such parameter", *command, "-a", "acros=1")
        self.assert_refuses("does not fit", *command, "-a", "down=0.5")

    def test_the_local_memory_that_a_kernel_declares_counts(self):
        self.write("k.cl", "kernel void k(global int* a) { local int t[N]; *a = t[*a]; }")
        command = ("advise", "2^20", "-l", "256", "-d", "gtx-1080", "-f", "k.cl")
        self.assertEqual(self.json(*command, "-DN=8192")["given"]["groups_per_unit"], 3)
        advice = self.ndfit(*command, "-d", "avx2", "-DN=16384", "--json", status=1)
        too_small, enough = json.loads(advice.stdout)
        self.assertIn("65536 bytes of local memory", too_small["problem"]["message"])
        self.assertNotIn("problem", enough)

    def test_an_id_that_outgrows_its_type_draws_a_warning(self):
        self.write("k.cl", "kernel void k(global char* a) { int i = get_global_id(0); a[i] = 1; }")
        warnings = lambda size: self.json("advise", size, "-d", "h100", "-f", "k.cl")["kernel"]["warnings"]
        self.assertEqual(warnings("2^31"), [])
        self.assertIn("overflows int", warnings("1e10")[0]["message"])

    def test_one_group_leaves_five_cores_idle(self):
        advice = self.json("advise", "4093", "-d", "phenom-ii-x6")
        self.assertEqual(advice["driver"]["core_loads"], [1, 0, 0, 0, 0, 0])
        self.assertIsNone(advice["driver"]["occupancy"])
        self.assertGreater(advice["advice"]["core_utilization"], 0.9)

    def test_a_tile_loses_lanes_to_a_skinny_matrix(self):
        given = self.json("advise", "10000x65", "-d", "h100", "--local", "16x16")["given"]
        self.assertEqual((given["global"], given["lane_use"]), ([10000, 80], 65 / 80))

    def test_registers_and_local_memory_limit_occupancy(self):
        for flags, groups, limit in ((("--registers", "64"), 4, "registers"),
                                     (("--local-mem", "40K"), 5, "local memory")):
            given = self.json("advise", "2^20", "-d", "h100", "-l", "256", *flags)["given"]
            self.assertEqual((given["groups_per_unit"], given["occupancy_limit"]), (groups, limit))

    def test_an_illegal_local_size_gets_its_limit_its_error_and_a_legal_one(self):
        for size, device, local, limit, error in (
                ("288x112", "radeon-hd-5750", "144x4", "576 exceeds the device's limit of 256", "-54"),
                ("8x8x128", "h100", "1x1x128", "limit of 64 in z", "-55")):
            problem = self.json("advise", size, "-d", device, "-l", local, status=1)["problem"]
            self.assertIn(limit, problem["limit"])
            self.assertIn(error, problem["error"])
            legal = "x".join(map(str, problem["legal_local"]))
            self.assertTrue(self.json("advise", size, "-d", device, "-l", legal)["given"]["legal"])

    def test_a_poor_size_can_fail_a_build(self):
        self.ndfit("advise", "1194877", "-d", "h100", "--fail-below", "0.5", status=1)
        self.ndfit("advise", "2^20", "-d", "h100", "--fail-below", "0.5")

    def test_a_kernels_verdict_counts(self):
        self.write("k.cl", RETURNS_EARLY)
        advice = self.json("advise", "1194877", "-d", "h100", "-f", "k.cl", "-k", "early")
        self.assertEqual(advice["advice"]["strategy"], "plain")
        self.assert_refuses("--kernel early", "advise", "9", "-d", "h100", "-f", "k.cl")

    def test_the_host_code_keeps_a_size_that_the_kernel_depends_on(self):
        self.write("k.cl", RETURNS_EARLY)
        advice = self.json("advise", "64x64", "-d", "Tesla T4", "-f", "k.cl", "-k", "early", "-l", "2x2")
        self.assertIn("local[] = {2, 2}", advice["host_code"])

    def test_a_required_size_is_judged_too(self):
        self.write("k.cl", "kernel __attribute__((reqd_work_group_size(32, 16, 1))) void k() {}")
        self.assert_refuses("32x16x1", "advise", "1024", "-d", "h100", "-f", "k.cl")
        problem = self.json("advise", "64x64", "-d", "uhd-620", "-f", "k.cl", status=1)["problem"]
        self.assertIsNone(problem["legal_local"])

    def test_the_advice_is_what_a_launch_does(self):
        self.write("k.cl", "kernel void splittable(global uint* out) { ++out[get_global_id(0)]; }")
        for size in ("1194877", "4093", "1000000"):
            advice = self.json("advise", size, "--source", "k.cl")["advice"]
            (entry,) = self.report("plain_app", "splittable", size, "1")["entries"]
            self.assertEqual((advice["strategy"], advice["local"], advice["groups"]),
                             (entry["strategy"], entry["used"]["local"], entry["used"]["groups"]))

    def test_every_built_in_device_answers_within_100_columns_with_no_driver(self):
        self.env["OCL_ICD_VENDORS"] = str(self.dir)
        devices = [f"--device={each['id']}" for each in self.json("devices")["built_in"]]
        wide = [each for each in devices if self.json("devices", each.split("=")[1])["address_bits"] == 64]
        text = self.ndfit("advise", "1", "2147483647", "3x5x20011", "--runners-up", "2", *devices).stdout
        text += self.ndfit("advise", "18446744073709551557", "2^31x2^31", *wide, status=1).stdout  # AMD refuses these.
        text += self.ndfit("devices").stdout
        self.assertLessEqual(max(map(len, text.splitlines())), 100)
        self.assertNotRegex(text, r"\bnan\b|\binf\b")
        self.assert_refuses("--device h100", "advise", "9")

    def test_bad_input_gets_one_line(self):
        self.assert_refuses("negative", "advise", "-5")
        self.assert_refuses("did you mean 'radeon-hd-5750'", "advise", "9", "-d", "radeon-hd-5705")
        self.assert_refuses("2-D", "advise", "9", "-l", "3x3")
        self.assert_refuses("No such file", "advise", "9", "-f", "absent.cl")
        self.assert_refuses("No such file", "advise", "9", "-d", "absent.json")
        self.assert_refuses("SIZE is required", "advise")

    def test_colour_is_for_terminals_that_want_it(self):
        def on_terminal(no_color):
            child, terminal = pty.fork()
            if child == 0:
                os.execvpe("ndfit", ["ndfit", "devices", "h100"],
                           dict(self.env, TERM="xterm", NO_COLOR=no_color))
            os.waitpid(child, 0)
            with open(terminal, "rb", buffering=0) as screen:
                return screen.read(65536)

        self.assertIn(b"\x1b[", on_terminal(""))
        self.assertNotIn(b"\x1b[", on_terminal("1"))
        self.assertNotIn("\x1b[", self.ndfit("devices", "h100").stdout)

    def test_every_command_has_json_and_examples_in_100_columns(self):
        for command in "advise check devices template run measure sweep predict tune store".split():
            text = self.ndfit(command, "--help").stdout
            self.assertIn("--json", text)
            self.assertIn(f"Examples:\n  ndfit {command}", text)
            self.assertLessEqual(max(map(len, text.splitlines())), 100, command)


class Devices(CommandTest):
    FORMAT_1 = {"format": "ndfit-device", "format_version": 1, "name": "Mine", "source": "its driver",
                "family": "sm_90", "family_is_guess": False, "driver": "nvidia",
                "driver_version": "580", "compute_units": 132, "clock_mhz": 1980, "lanes": 32,
                "max_items_per_group": 1024, "max_items_per_dim": [1024, 1024, 64],
                "local_mem_bytes": 49152, "address_bits": 64, "non_uniform_groups": False}

    def saved(self, **changes):
        text = json.dumps(dict(self.FORMAT_1, **changes), indent=1)
        return self.write("d.json", "\ufeff" + text.replace("\n", "\r\n"))

    def test_a_saved_device_gives_the_same_advice(self):
        self.ndfit("devices", "--save", "mine.json")
        self.assertEqual(self.json("advise", "2003x1009", "-d", "mine.json"),
                         self.json("advise", "2003x1009"))

    def test_format_1_opens_whole(self):
        self.assertEqual(self.json("devices", self.saved()), self.FORMAT_1)

    def test_an_unknown_family_falls_back_and_says_so(self):
        self.assertIn("stand in", self.ndfit("advise", "9", "-d", self.saved(family="new")).stdout)

    def test_a_bad_file_is_refused_with_its_cause(self):
        self.assert_refuses("newer ndfit", "devices", self.saved(format_version=2))
        self.assert_refuses("lanes", "devices", self.saved(lanes=0))
        self.assert_refuses("damaged", "devices", self.write("d.json", "{"))
        self.assert_refuses("nests deeper", "devices", self.write("d.json", "[" * 100000))


class Check(CommandTest):
    def test_verdicts_and_warnings_have_their_lines_however_the_file_is_saved(self):
        for text in (RETURNS_EARLY, "\ufeff" + RETURNS_EARLY.replace("\n", "\r\n"),
                     RETURNS_EARLY.encode("latin-1")):
            lines = self.ndfit("check", self.write("k.cl", text), "-DID=get_global_id").stdout
            self.assertIn("k.cl:4:3: early is group-dependent", lines)
            self.assertIn("k.cl:3:30: warning: return comes before a barrier", lines)
            self.assertIn("k.cl:6:13: other is splittable", lines)
        self.ndfit("check", "k.cl", "--werror", status=1)

    def test_includes_are_followed(self):
        self.write("inc/id.h", "#define get_global_id get_local_id")
        self.write("k.cl", '#include "id.h"\n' + SAXPY)
        self.assertEqual(self.json("check", "k.cl")["kernels"][0]["verdict"], "unknown")
        self.assertEqual(self.json("check", "-I", "inc", "k.cl")["kernels"][0]["verdict"],
                         "group-dependent")

    def test_what_is_no_source_is_refused(self):
        self.assert_refuses("UTF-16", "check", self.write("k.cl", SAXPY.encode("utf-16")))
        self.assert_refuses("directory", "advise", "1", "--source", ".")
        self.assert_refuses("16 MiB", "check", self.write("k.cl", b" " * (17 << 20)))


class Template(CommandTest):
    def test_each_compiles_as_it_stands_and_is_guarded(self):
        names = self.json("template")["templates"]
        self.assertEqual(len(names), 6)
        for name in names:
            self.write("t.cl", self.ndfit("template", name).stdout)
            self.assertEqual(self.json("advise", "9", "-f", "t.cl")["kernel"]["verdict"], "guarded")
        self.assert_refuses("did you mean 'map_2d'", "template", "map2d")
