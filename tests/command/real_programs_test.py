"""ndfit run, on other people's programs."""

import pathlib
import shutil
import subprocess

from support import CommandTest

SYSTEM_PYTHON = "/usr/bin/python3"
WORKLOADS = pathlib.Path(__file__).resolve().parents[2] / "bench/programs/workloads"
SCRIPT = """import numpy, pyopencl as cl, pyopencl.array
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
program = cl.Program(context, "kernel void k(global int* a) { ++a[get_global_id(0)]; }").build()
a = cl.array.zeros(queue, 1194877, numpy.int32)
program.k(queue, a.shape, None, a.data)
assert cl.array.sum(a).get() == 1194877
"""
SIDE_BY_SIDE = """import pyopencl as cl
context = cl.create_some_context(interactive=False)
queues = [cl.CommandQueue(context) for _ in range(16)]
kernel = cl.Program(context, '''kernel void k(global uint* a) {
  uint x = get_global_id(0);
  for (int i = 0; i < 2000; ++i) x = x * 1664525 + (x >> 7);
  a[get_global_id(0)] = x;
}''').build().k
buffers = [cl.Buffer(context, cl.mem_flags.READ_WRITE, 4 * 16384) for _ in queues]
cl.wait_for_events([kernel(queue, (16384,), (64,), buffer) for queue, buffer in zip(queues, buffers)])
"""


def prints(text, *words):
    return shutil.which(words[0]) and text in subprocess.run(
        words, capture_output=True, text=True, check=False).stdout


class RealPrograms(CommandTest):
    def need_pyopencl(self):
        if not prints("found", SYSTEM_PYTHON, "-c", "import pyopencl; print('found')"):
            self.skipTest("PyOpenCL is not installed")

    def test_pyopencl_keeps_the_gain_on_its_second_run(self):
        self.need_pyopencl()
        for _ in range(2):
            report = self.report(SYSTEM_PYTHON, "-c", SCRIPT, XDG_CACHE_HOME=self.dir / "cache")
            strategies = [each["strategy"] for each in report["entries"] if each["kernel"] == "k"]
            self.assertEqual(strategies, ["split"])

    def test_pyopencl_passes_over_a_cache_that_it_filled_before_ndfit_came(self):
        self.need_pyopencl()
        program = (SYSTEM_PYTHON, "-c", SCRIPT.rsplit("assert", 1)[0] + "queue.finish()")
        self.execute(*program, XDG_CACHE_HOME=self.dir / "cache")
        for flags in (["--from-source"], []):
            report = self.report(*program, flags=flags, XDG_CACHE_HOME=self.dir / "cache")
            self.assertEqual([each["strategy"] for each in report["entries"] if each["kernel"] == "k"], ["split"])
            self.assertNotIn("Warning", self.done.stderr)
            # The flag leaves the caches of other programs alone.
            self.report("true", flags=["--from-source"], XDG_CACHE_HOME=self.dir / "cache")
        self.assertEqual(report["builds"], [])

    def test_a_launch_that_waits_for_a_core_is_not_compiling(self):
        self.need_pyopencl()
        self.execute(SYSTEM_PYTHON, "-c", SIDE_BY_SIDE, XDG_CACHE_HOME=self.dir / "cache")
        report = self.report(SYSTEM_PYTHON, "-c", SIDE_BY_SIDE, flags=["--time"],
                             XDG_CACHE_HOME=self.dir / "cache")
        self.assertLess(report["launch_compile_ms"], report["kernel_ms"])

    def test_pyopencl_arrays_give_the_same_bits_pass_by_pass(self):
        self.need_pyopencl()
        program = (SYSTEM_PYTHON, WORKLOADS / "pyopencl_sums.py", "2")
        checksum = self.execute(*program).stdout
        report = self.report(*program, flags=["--from-source"], NDFIT_TWINS="passes")
        self.assertIn(("axpbyz", "twin"), [(each["kernel"], each["strategy"]) for each in report["entries"]])
        self.assertEqual(self.done.stdout, checksum)

    def test_ffmpeg_gives_identical_frames_at_an_awkward_size(self):
        if not prints("sobel_opencl", "ffmpeg", "-filters"):
            self.skipTest("FFmpeg with OpenCL filters is not installed")
        words = ("ffmpeg -v error -init_hw_device opencl=cl:0.0 -filter_hw_device cl -f lavfi "
                 "-i testsrc=size=4099x131 -frames:v 2 -vf format=rgba,hwupload,sobel_opencl,"
                 "transpose_opencl,hwdownload,format=rgba -f framemd5 -").split()
        frames = self.execute(*words).stdout
        # PoCL never vectorizes these, so another shape would cost a compile and gain nothing.
        self.assertEqual(self.report(*words)["reshaped_launches"], 0)

        entries = self.report(*words, NDFIT_TWINS="always")["entries"]
        self.assertEqual({each["strategy"] for each in entries}, {"twin"})
        self.assertEqual(self.done.stdout, frames)
