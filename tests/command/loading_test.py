"""How the layer gets into the processes of a run, and that it does no harm on its way."""

import ctypes
import os
import pathlib
import shutil
import subprocess
import sys

from support import CommandTest

PRIME = ("plain_app", "splittable", "1194877", "3")
LAYER = pathlib.Path(os.environ["NDFIT_TEST_LAYER"])

# Opens the loader named by its argument, as bindings do.
DLOPEN = """import ctypes, sys
count = ctypes.c_uint()
assert ctypes.CDLL(sys.argv[1]).clGetPlatformIDs(0, None, ctypes.byref(count)) == 0 < count.value
"""

# Asks for the number of platforms, and prints the files of the loaders that it then has. It is
# linked to the loader, unless OPENS is the name that it gives to dlopen.
ASK = r"""#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int ask(void) {
  cl_uint count = 0;
#ifdef OPENS
  __typeof__(clGetPlatformIDs)* get = dlsym(dlopen(OPENS, RTLD_NOW), "clGetPlatformIDs");
  get(0, NULL, &count);
#else
  clGetPlatformIDs(0, NULL, &count);
  clRetainDevice(NULL); /* This has a later version than the other. */
#endif
  FILE* maps = fopen("/proc/self/maps", "r");
  for (char line[5000]; fgets(line, sizeof line, maps) != NULL;) {
    if (strstr(line, "/libOpenCL") != NULL) fputs(strchr(line, '/'), stdout);
  }
  fclose(maps);
  return count == 0;
}
"""

# Calls OpenCL through a loader that it has opened, used and closed before.
REOPEN = """#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>
#define CALL(function, ...) ((__typeof__(&function))dlsym(loader, #function))(__VA_ARGS__)

int main(void) {
  cl_platform_id platform = NULL;
  void* loader = NULL;
  for (int round = 0; round < 2; ++round) {
    if (loader != NULL) dlclose(loader);
    loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
    CALL(clGetPlatformIDs, 1, &platform, NULL);
  }
  cl_device_id device = NULL;
  CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL);
  cl_context context = CALL(clCreateContext, NULL, 1, &device, NULL, NULL, NULL);
  const char* source = "kernel void again(void) {}";
  cl_program program = CALL(clCreateProgramWithSource, context, 1, &source, NULL, NULL);
  CALL(clBuildProgram, program, 1, &device, NULL, NULL, NULL);
  cl_kernel kernel = CALL(clCreateKernel, program, "again", NULL);
  cl_command_queue queue = CALL(clCreateCommandQueueWithProperties, context, device, NULL, NULL);
  const size_t size = 64;
  CALL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL);
  return CALL(clFinish, queue);
}
"""


class LoadingTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.dir = self.dir.resolve()
        self.write("ask.c", ASK)
        self.write("main.c", "int ask(void); int main(void) { return ask(); }")

    def copy_loader(self, folder, *, has_layers, name="libOpenCL.so.1"):
        """Copies the system's loader. One without layers never finds OPENCL_LAYERS set."""
        ctypes.CDLL("libOpenCL.so.1")
        maps = pathlib.Path("/proc/self/maps").read_text().split()
        loader = pathlib.Path(next(word for word in maps if "libOpenCL" in word)).read_bytes()
        self.write(f"{folder}/{name}",
                   loader if has_layers else loader.replace(b"OPENCL_LAYERS", b"OPENCL_UNUSED"))
        return self.dir / folder

    def build(self, name, *words):
        self.execute("cc", "-o", name, "-Wl,--enable-new-dtags", *words, "-ldl")
        return f"./{name}"

    def build_asker(self, *words, name="asker"):
        return self.build(name, "main.c", "ask.c", *words, "-lOpenCL")

    def need(self, reason, *words):
        if not shutil.which(words[0], path=self.env["PATH"]) or subprocess.run(
                words, cwd=self.dir, env=self.env, capture_output=True, check=False).returncode != 0:
            self.skipTest(reason)

    def assert_same_loader_and_layer(self, *program, **env):
        plain = set(self.execute(*program, **env).stdout.splitlines())
        self.assertTrue(self.report(*program, **env)["layer_loaded"], program)
        self.assertEqual(set(self.done.stdout.splitlines()), plain, program)


class Layer(LoadingTest):
    def test_silence_is_not_reported_as_success(self):
        self.assertFalse(self.report("true")["layer_loaded"])
        self.assertIn("never loaded", self.done.stderr)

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

    def test_a_loader_with_layers_leaves_the_dynamic_linkers_settings_alone(self):
        new = self.copy_loader("new", has_layers=True)
        self.copy_loader("new", has_layers=True, name="libOpenCL.so")
        script = ("sh", "-c", "env | grep -E '^(LD_|GLIBC_)' | sort")
        self.assertEqual(self.ndfit("run", "--", *script, LD_LIBRARY_PATH=new).stdout,
                         self.execute(*script, LD_LIBRARY_PATH=new).stdout)


class Adapter(LoadingTest):
    def setUp(self):
        super().setUp()
        self.old = self.copy_loader("old", has_layers=False)

    def test_a_program_of_opencl_3_1_reaches_its_loaders_new_function(self):
        new = "clGetKernelSuggestedLocalWorkSize"
        self.write("new/loader.c", "int clEnqueueNDRangeKernel(void) { return 0; }\n"
                                   f"int {new}(void* q, void* k, int dims) {{ return dims + 1; }}")
        self.write("new/map", f"OPENCL_1.0 {{ clEnqueueNDRangeKernel; }}; OPENCL_3.1 {{ {new}; }};")
        loader = self.build("new/libOpenCL.so.1", "-shared", "-fPIC", "new/loader.c",
                            "-Wl,-soname,libOpenCL.so.1,--version-script=new/map")
        self.write("app.c", f"int {new}(void*, void*, int, void*, void*, void*);\n"
                            f"int main(void) {{ return {new}(0, 0, 30, 0, 0, 0); }}")
        app = self.build("app", "app.c", loader, f"-Wl,-rpath,{self.dir}/new")
        done = self.ndfit("run", "--", app, status=31, LD_DEBUG="libs")
        self.assertRegex(done.stderr, "calling init: .*as-loader/libOpenCL")

    def test_a_loader_that_ignores_layers_is_adapted(self):
        self.env["LD_LIBRARY_PATH"] = str(self.old)
        self.assertFalse(self.report(*PRIME, flags=["--no-adapter"])["layer_loaded"])
        self.assertEqual(self.report(*PRIME)["reshaped_launches"], 3)

    def test_a_run_inside_a_run_keeps_the_loader(self):
        self.ndfit("run", "--", "ndfit", "run", "--report", "inner.json", "--", self.build_asker(),
                   LD_LIBRARY_PATH=self.old)
        self.assertTrue(self.read_json("inner.json")["layer_loaded"])

    def test_each_name_of_a_loader_can_be_opened_with_dlopen(self):
        for name in ("libOpenCL.so.1", "libOpenCL.so"):
            folder = self.copy_loader(f"only-{name}", has_layers=False, name=name)
            opener = self.build_asker(f'-DOPENS="{name}"', "-Wl,--as-needed")
            self.assert_same_loader_and_layer(opener, LD_LIBRARY_PATH=folder)

    def test_a_loader_that_is_shipped_with_the_program_is_adapted(self):
        self.assert_same_loader_and_layer(self.build_asker("-Wl,-rpath,$ORIGIN/old"))
        self.assert_same_loader_and_layer("asker", PATH=f"{self.dir}:{self.env['PATH']}")

    def test_an_empty_entry_still_means_the_current_folder(self):
        self.copy_loader(".", has_layers=False)
        self.assert_same_loader_and_layer(self.build_asker(), LD_LIBRARY_PATH=f":{self.old}")

    def test_a_child_keeps_a_loader_that_it_puts_first_or_last(self):
        self.build_asker()
        self.copy_loader("own", has_layers=True)
        for path in ("own:$LD_LIBRARY_PATH", "$LD_LIBRARY_PATH:own"):
            self.assert_same_loader_and_layer("sh", "-c", f"LD_LIBRARY_PATH={path} ./asker",
                                              LD_LIBRARY_PATH=self.old)

    def test_a_child_keeps_the_loader_of_whichever_file_asks_for_it(self):
        # The adapter comes in for the first program's sake, and its children have other loaders.
        self.write("parent.c", "#include <unistd.h>\n"
                               "int main(int n, char** words) { return execv(words[1], words + 1); }")
        parent = self.build("parent", "parent.c", f"-Wl,-rpath,{self.old}")
        for has_layers in (True, False):
            own = f"-Wl,-rpath,{self.copy_loader('own', has_layers=has_layers)}"
            for how in ("-lOpenCL", '-DOPENS="libOpenCL.so.1"'):
                self.assert_same_loader_and_layer(parent, self.build("a", "main.c", "ask.c", how, own))
                library = self.build("libask.so", "-shared", "-fPIC", "ask.c", how, own)
                child = self.build("b", "main.c", library, f"-Wl,-rpath,{self.old}")
                self.assert_same_loader_and_layer(parent, child)
        self.assert_same_loader_and_layer(parent, self.build_asker())

    def test_a_loader_that_ld_so_conf_puts_first_is_adapted(self):
        # These mounts are seen only by the processes in a namespace of their own.
        self.need("the system allows no private mounts", "unshare", "-rm", "mount", "--bind", "old", "old")
        self.write("ld.so.conf", f"{self.old}\n")
        private = ("unshare", "-rm", "sh", "-ec", """mount -t tmpfs none /var/cache
                   /sbin/ldconfig -X -f "$PWD/ld.so.conf" -C "$PWD/ld.so.cache"
                   mount --bind ld.so.cache /etc/ld.so.cache
                   exec "$@" """, "sh", "ndfit", "run", "--report", "report.json", "--", "env")
        self.env.pop("LD_LIBRARY_PATH", None)
        own = self.copy_loader("own", has_layers=True)
        for folder, flags in ((self.old, []), (own, [f"-Wl,-rpath,{own}"])):
            loaders = self.execute(*private, self.build_asker(*flags)).stdout.splitlines()
            self.assertEqual(set(loaders), {str(folder / "libOpenCL.so.1")})
            self.assertTrue(self.read_json("report.json")["layer_loaded"])

    def test_a_linker_in_the_run_accepts_the_adapter(self):
        library = self.build("libask.so", "-shared", "-fPIC", "ask.c", "-lOpenCL")
        self.ndfit("run", "--", "cc", "main.c", library, LD_LIBRARY_PATH=self.old)

    def test_the_adapter_brings_no_cpp_library_of_its_own(self):
        self.assertNotIn("c++", self.execute("readelf", "-d", LAYER.with_name("libndfit_adapter.so")).stdout)

    def test_an_audit_reaches_the_loaders_that_no_search_path_does(self):
        wheel = self.copy_loader("wheel", has_layers=False, name="libOpenCL-1a2b3c4d.so.1")
        for program in ([sys.executable, "-c", DLOPEN, self.old / "libOpenCL.so.1"],
                        [sys.executable, "-c", DLOPEN, wheel / "libOpenCL-1a2b3c4d.so.1"],
                        [self.build_asker(f"-Wl,--disable-new-dtags,-rpath,{self.old}")]):
            self.assertFalse(self.report(*program)["layer_loaded"])
            self.assertFalse(self.report(*program, flags=["--no-adapter"], NDFIT_AUDIT="1")["layer_loaded"])
            self.assert_same_loader_and_layer(*program, NDFIT_AUDIT="1")


class Harmless:
    """Programs that are particular about how they start. They run under each kind of loader."""

    has_layers = None

    def setUp(self):
        super().setUp()
        self.env["LD_LIBRARY_PATH"] = str(self.copy_loader("loader", has_layers=self.has_layers))

    def test_a_library_with_much_static_thread_local_storage_starts(self):
        self.write("large.c", '__thread char room[1 << 16] __attribute__((tls_model("initial-exec")));'
                              "int ask(void) { return room[9]; }")
        program = self.build("large", "main.c", self.build("liblarge.so", "-shared", "-fPIC", "large.c"))
        for parent in ([], ["sh", "-c", '"$0"; exit'],
                       [sys.executable, "-c", "import subprocess, sys; subprocess.check_call(sys.argv[1])"]):
            self.ndfit("run", "--", *parent, program)

    def test_a_sanitized_program_gets_the_layer(self):
        for sanitizer in ("address", "leak", "thread"):
            with self.subTest(sanitizer):
                words = ("main.c", "ask.c", f"-fsanitize={sanitizer}", "-lOpenCL", "-o", "asker")
                self.need(f"no program runs with -fsanitize={sanitizer}", "sh", "-c",
                          f"cc {' '.join(words)} && ./asker")
                self.assert_same_loader_and_layer("./asker")

    def test_valgrind_finds_no_error(self):
        self.need("Valgrind is not installed", "valgrind", "--version")
        valgrind = ("valgrind", "-q", "--error-exitcode=9")
        self.ndfit("run", "--", *valgrind, "true")
        # With no driver, the errors could only be ndfit's.
        (self.dir / "no-drivers").mkdir()
        self.ndfit("run", "--", *valgrind, self.build_asker(), status=1,
                   OCL_ICD_VENDORS=self.dir / "no-drivers")

    def test_a_32_bit_program_prints_only_its_own_words(self):
        self.write("hello.c", 'int puts(const char*); void* dlopen(const char*, int);'
                              'int main(void) { dlopen("libOpenCL.so.1", 1); puts("hello"); }')
        self.need("no 32-bit program can be built and run; Debian's gcc-multilib allows it",
                  "sh", "-c", "cc -m32 hello.c -o hello -ldl && ./hello")
        self.assertEqual(self.ndfit("run", "--", "sh", "-c", "./hello 2>&1").stdout, "hello\n")

    def test_a_loader_that_is_closed_and_opened_again_keeps_the_layer(self):
        self.write("reopen.c", REOPEN)
        report = self.report(self.build("reopen", "reopen.c"))
        self.assertEqual([entry["kernel"] for entry in report["entries"]], ["again"])


class UnderALoaderWithLayers(Harmless, LoadingTest):
    has_layers = True


class UnderALoaderWithoutLayers(Harmless, LoadingTest):
    has_layers = False
