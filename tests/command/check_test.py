"""What `check` and `advise` say of sources whose verdict takes a preprocessor to find."""

from support import SAXPY, CommandTest

NVIDIA_ONLY = """kernel void k(global uint* n) {
#ifdef __NV_CL_C_VERSION
  asm("membar.gl;");
#endif
  n[get_global_id(0)] += 1;
}
"""
READS_SIZE = "kernel void k(global uint* n) { n[get_global_id(0)] = get_global_size(0); }\n"


class Check(CommandTest):
    def kernels(self, text, *flags):
        return self.json("check", self.write("k.cl", text), *flags)["kernels"]

    def test_a_define_decides_which_branch_counts(self):
        text = "#if TILE > 1\n#define get_global_id get_local_id\n#endif\n" + SAXPY
        self.assertEqual(self.kernels(text, "-DTILE=1")[0]["verdict"], "splittable")
        self.assertEqual(self.kernels(text, "-DTILE=2")[0]["verdict"], "group-dependent")

    def test_every_missing_macro_is_named_with_its_option(self):
        self.write("k.cl", "kernel void k(global T* a) { a[get_global_id(0)] = VALUE + OFFSET; }")
        self.assertIn("add -D T=... -D VALUE=... -D OFFSET=...", self.ndfit("check", "k.cl").stdout)
        self.assertEqual(self.json("check", "k.cl", "-DT=int")["kernels"][0]["undeclared"],
                         ["VALUE", "OFFSET"])

    def test_the_guard_is_supplied_to_the_compiler_as_to_the_scan(self):
        self.write("k.cl", "kernel void k(global int* a, NDFIT_RANGE) { NDFIT_GUARD_1D; *a = 1; }")
        self.assertEqual(self.json("advise", "1009", "-f", "k.cl")["kernel"]["verdict"], "guarded")

    def test_each_argument_is_said_to_be_read_or_written(self):
        (kernel,) = self.kernels("kernel void k(int n, global int* a, global int* b) { *a = b[n]; }")
        self.assertEqual([(each["reads"], each["writes"]) for each in kernel["arguments"]],
                         [(False, False), (False, True), (True, False)])

    def test_a_verdict_that_hangs_on_a_vendors_macro_says_so(self):
        self.assertEqual(self.ndfit("check", self.write("k.cl", NVIDIA_ONLY)).stdout.splitlines(), [
            "k.cl:3:3: k is group-dependent: it uses asm where __NV_CL_C_VERSION is defined",
            "k.cl:3:3: note: k is splittable on a driver without __NV_CL_C_VERSION, such as pocl",
            "k.cl:3:3: note: k can have no twin: it uses asm"])
        self.assertEqual(self.kernels(NVIDIA_ONLY)[0]["other_driver"],
                         {"driver": "pocl", "lacks": "__NV_CL_C_VERSION", "verdict": "splittable"})
        self.assertNotIn("other_driver", self.kernels(SAXPY)[0])

    def test_advise_gives_each_device_its_own_verdict(self):
        advice = self.json("advise", "1000003", "--source", self.write("k.cl", NVIDIA_ONLY),
                           "--device", "h100", "--device", "mi300x")
        self.assertEqual([one["kernel"]["verdict"] for one in advice],
                         ["group-dependent", "splittable"])

    def test_check_and_advise_say_when_a_twin_applies(self):
        path = self.write("k.cl", READS_SIZE)
        self.assertIn("k.cl:1:13: note: k can have any twin but one that runs work-items in step: "
                      "its own body has no loop", self.ndfit("check", path).stdout)
        prime, even = self.json("advise", "1000003", "2^20", "--source", path, "--device", "h100")
        self.assertEqual(prime["twin"]["strategy"], "twin")
        self.assertIn("--tune', a twin can pad it with no edit", prime["diagnosis"])
        self.assertIsNone(even["twin"])

        kernel, = self.kernels("global int count;\n" + READS_SIZE)
        self.assertEqual((kernel["twin_forms"], kernel["twin_obstacle"]),
                         ([], "a copy of the program would have its own count"))
        self.assert_refuses("no twin of the form guarded: a copy of the program", "twin", "k.cl")

    def test_a_guarded_kernel_gets_no_note_on_twins(self):
        said = self.ndfit("check", self.write("k.cl", self.ndfit("template", "map_1d").stdout)).stdout
        self.assertIn("map_1d is guarded", said)
        self.assertNotIn("twin", said)

    def test_a_twins_source_holds_the_kernels_body_and_a_size_that_a_helper_reads(self):
        source = self.ndfit("twin", self.write("k.cl", READS_SIZE)).stdout
        self.assertIn(READS_SIZE[READS_SIZE.index("{"):], source)
        self.assertIn("__kernel void ndfit_twin", source)
        self.write("k.cl", "uint size(void) { return get_global_size(0); }\n"
                           "kernel void k(global uint* n) { n[get_global_id(0)] = size(); }")
        self.assertIn("__restrict n", self.ndfit("twin", "k.cl", "--restrict").stdout)
        self.assertIn("1000003", self.ndfit("twin", "k.cl", "--size", "1,000,003").stdout)

    def test_a_name_that_is_defined_nowhere_is_named(self):
        kernel, = self.kernels("kernel void k(global uint* n) {\n  n[0] = total(n[1]);\n}")
        self.assertEqual((kernel["verdict"], kernel["line"]), ("unknown", 2))
        self.assertEqual(kernel["reason"], "total is defined nowhere in the source")

    def test_a_kernel_with_a_name_outside_ascii_is_listed(self):
        kernel, = self.kernels(SAXPY.replace("saxpy", "größe"))
        self.assertEqual((kernel["name"], kernel["verdict"]), ("größe", "unknown"))
        kernel, = self.kernels(SAXPY.replace("saxpy", "größe").encode("latin-1"))
        self.assertEqual(kernel["verdict"], "unknown")
