"""How the layer gets into the processes of a run."""

import ctypes
import os
import pathlib
import shutil
import sys

from support import CommandTest

PRIME = ("plain_app", "splittable", "1194877", "3")
LAYER = pathlib.Path(os.environ["NDFIT_TEST_LAYER"])

# Opens the loader named by its argument, as bindings do.
DLOPEN = """import ctypes, sys
count = ctypes.c_uint()
assert ctypes.CDLL(sys.argv[1]).clGetPlatformIDs(0, None, ctypes.byref(count)) == 0 < count.value
"""


class Loading(CommandTest):
    def loader_without_layers(self):
        """A copy of the system's loader that never finds OPENCL_LAYERS set."""
        ctypes.CDLL("libOpenCL.so.1")
        maps = pathlib.Path("/proc/self/maps").read_text().split()
        loader = pathlib.Path(next(word for word in maps if "libOpenCL" in word))
        self.write("old/libOpenCL.so.1", loader.read_bytes().replace(b"OPENCL_LAYERS", b"OPENCL_UNUSED"))
        return self.dir / "old"

    def test_silence_is_not_reported_as_success(self):
        report = self.report("true")
        self.assertFalse(report["layer_loaded"])
        self.assertIn("never loaded", self.done.stderr)
        self.assertIn("No process loaded a libOpenCL", self.done.stderr)

    def test_a_loader_that_ignores_layers_is_adapted(self):
        old = self.loader_without_layers()
        self.assertFalse(self.report(*PRIME, flags=["--no-adapter"], LD_LIBRARY_PATH=old)["layer_loaded"])
        self.assertEqual(self.report(*PRIME, LD_LIBRARY_PATH=old)["reshaped_launches"], 3)

    def test_a_loader_opened_with_dlopen_counts(self):
        for loader in ("libOpenCL.so.1", self.loader_without_layers() / "libOpenCL.so.1"):
            self.assertTrue(self.report(sys.executable, "-c", DLOPEN, loader)["layer_loaded"])

    def test_the_layer_works_alone_and_acts_once_if_listed_twice(self):
        copy = shutil.copy(LAYER, self.dir)
        for layers in (LAYER, f"{LAYER}:{copy}"):
            log = self.execute(*PRIME, OPENCL_LAYERS=layers, NDFIT_LOG="1").stderr
            self.assertEqual(log.count("ndfit: "), 1, log)
            self.assertIn("splittable over 1194877: split", log)

    def test_both_generations_of_entry_points_are_exported(self):
        symbols = self.execute("nm", "-D", "--defined-only", LAYER).stdout.split()[2::3]
        self.assertEqual(symbols, ["clDeinitLayer", "clGetLayerInfo", "clInitLayer",
                                   "clInitLayerWithProperties"])
