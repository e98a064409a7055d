"""`check` on folders, on stdin and on joined files, and as a gate."""

from support import SAXPY, CommandTest

PLAIN = "kernel void %s(global float* a) { a[get_global_id(0)] *= 2; }\n"
NEEDS_HELPER = "kernel void halve(global float* a) {\n  a[get_global_id(0)] = half_of(1);\n}\n"


class Folders(CommandTest):
    def names(self, *words, **options):
        return [kernel["name"] for kernel in self.json("check", *words, **options)["kernels"]]

    def test_a_folder_is_read_at_any_depth_but_for_hidden_ones(self):
        self.write("src/a.cl", PLAIN % "a")
        self.write("src/deep/B.CL", PLAIN % "b")
        self.write("src/host.cpp", 'const char* text = R"(%s)";' % (PLAIN % "c"))
        self.write("src/.old/d.cl", PLAIN % "d")
        self.write("src/helpers.cl", "float twice(float x) { return 2 * x; }")
        self.write("src/main.cpp", "// Launches a kernel.\nint main() {}")
        self.write("src/notes.txt", PLAIN % "e")
        (self.dir / "src/loop").symlink_to(".")
        self.assertEqual(self.names("src", "--fail-on-unknown"), ["a", "b", "c"])
        self.assertIn("3 kernels: 3 splittable; 0 warnings", self.ndfit("check", "src").stdout)

    def test_links_are_followed_and_a_broken_one_is_unread(self):
        self.write("src/a.cl", PLAIN % "a")
        self.write("elsewhere/b.cl", PLAIN % "b")
        (self.dir / "src/more").symlink_to("../elsewhere")
        self.assertEqual(self.names("src", "--fail-on-unknown"), ["a", "b"])
        (self.dir / "src/gone.cl").symlink_to("nowhere")
        self.assertIn("gone.cl", self.ndfit("check", "src", "--fail-on-unknown", status=1).stderr)

    def test_the_kernels_of_an_earlier_file_are_listed_once_and_hide_none(self):
        self.write("src/common.cl", PLAIN % "common")
        self.write("src/host.cpp", 'constant char text[] = "%s";' % (PLAIN % "k").strip())
        self.write("src/m.cl", PLAIN % "m")
        self.assertEqual(self.names("src", "--before", "src/common.cl"), ["common", "k", "m"])

    def test_an_earlier_file_may_be_a_pipe(self):
        paths = [self.write(name, NEEDS_HELPER) for name in ("a.cl", "b.cl")]
        self.ndfit("check", "--fail-on-unknown", "--before", "-", *paths, stdin="#define half_of(x) x")

    def test_a_folder_with_no_kernel_is_refused(self):
        self.write("src/main.cpp", "int main() {}")
        self.assert_refuses("src has no kernel", "check", "src")

    def test_a_gate_fails_on_what_was_not_read(self):
        self.write("src/a.cl", PLAIN % "a")
        for name, text in (("b.cl", NEEDS_HELPER), ("b.cl", "#if 0\n" + SAXPY + "#endif\n"),
                           ("b.cl", SAXPY.encode("utf-16")), ("b.py", f'source = """{SAXPY}"""'),
                           ("b.py", 'source = """__kernel\nvoid k() {}"""'),
                           ("b.cl", '#include "missing.h"\nKERN void k() {}'),
                           ("b.h", '#include "missing.h"\nKERNEL void k() {}')):
            path = self.write("src/" + name, text)
            self.ndfit("check", "src", "--werror")
            done = self.ndfit("check", "src", "--fail-on-unknown", status=1)
            self.assertIn(name, done.stdout + done.stderr)
            (self.dir / path).unlink()

    def test_a_bad_file_does_not_keep_the_others_from_being_checked(self):
        found = self.json("check", "missing.cl", self.write("a.cl", PLAIN % "a"), status=2)
        self.assertEqual((len(found["kernels"]), len(found["unread"])), (1, 1))

    def test_stdin_is_read_with_or_without_a_dash(self):
        for words in ((), ("-",)):
            self.assertRegex(self.ndfit("check", *words, stdin=SAXPY).stdout, "^<stdin>:1:13: saxpy")

    def test_a_column_counts_bytes_in_the_file_that_has_the_cause(self):
        self.write("sync.h", "void sync(void) {\r\n\tbarrier(CLK_LOCAL_MEM_FENCE);\r\n}\r\n")
        self.write("k.cl", '\ufeff#include "sync.h"\nkernel void a() { sync(); }\n'
                           "kernel void b(global int* n) { \\\n  *n = get_local_id(0); }")
        self.assertEqual([(each["line"], each["column"]) for each in self.json("check", "k.cl")["kernels"]],
                         [(2, 2), (4, 8)])

    def test_a_note_stands_once(self):
        self.write("k.cl", "".join(PLAIN % name for name in "abc"))
        said = self.ndfit("check", "k.cl").stdout
        self.assertEqual((said.count(" is splittable"), said.count("note:")), (3, 1))
        self.assertIn("likewise for 2 more kernels", said)

    def test_a_script_is_never_taken_for_opencl(self):
        for name, comment in (("a.py", "# Doubles"), ("a.rs", "#[doc]"), ("a.jl", "")):
            self.write(name, f'{comment}\nsource = """\n{SAXPY}"""')
            self.assert_refuses("run --export", "check", name)

    def test_joined_files_are_one_program_with_their_own_lines(self):
        helper = "float half_of(float x) {\n  return x / get_local_size(0);\n}"
        for wrap in ("// A comment.\n%s", '\nR"(%s)"', '\nR"cl(%s)cl"'):
            self.write("common.cl", wrap % helper)
            self.write("k.cl", wrap % NEEDS_HELPER)
            self.assertIn("--before", self.ndfit("check", "k.cl").stdout)
            kernel, = self.json("check", "--before", "common.cl", "k.cl")["kernels"]
            self.assertEqual((kernel["verdict"], kernel["file"], kernel["line"]),
                             ("group-dependent", "common.cl", 3))
        self.assertEqual(self.json("measure", "k.cl", "64", "--before", "common.cl")["kernel"], "halve")
