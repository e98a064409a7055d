"""Kernels inside the strings of C and C++ files, and files that have no kernel."""

from support import SAXPY, CommandTest

LITERALS = r"""// kernel void commented(global int* a) {}
const char* source = "kernel void plain(global int* a) { a[get_global_id(0)] = '\"'; }"
    "kernel void grouped(global int* a) {" /* between */ \
    "  a[0] = get_loc"
    "al_id(0);\n"
    "}\012";
"""

STRINGIFIED = r"""#define QUOTE(...) #__VA_ARGS__
#define EXPANDED(x) QUOTE(x)
#define ID get_local_id
const char* first = QUOTE(
  \n#define ID get_global_id\n
  kernel void plain(global int* a, int b) { a[ID(0)] = b; }  // Its comment is dropped.
);
const char* second = EXPANDED(kernel void grouped(global int* a) {
  a[ID(0)] = 1;
});
auto third = make_program(context, FROM_A_HEADER(kernel void sized(global int* a) {
  *a = get_global_size(0);
}));
"""

APPENDED = r"""void write(std::string& source, const std::string& type) {
  source.append("kernel void k(global "); source.append(type); source.append("4* a) {\n");
  source += std::string("  a[get_global_id(0)] ") + "*= 2;\n";
  source += "}";
}
"""


class HostSource(CommandTest):
    def found(self, text, *flags):
        kernels = self.json("check", self.write("host.cpp", text), *flags)["kernels"]
        return [(each["name"], each["verdict"], each["line"]) for each in kernels]

    def test_literals_have_the_host_files_lines_however_it_is_saved(self):
        for text in (LITERALS, "\ufeff" + LITERALS.replace("\n", "\r\n")):
            self.assertEqual(self.found(text), [("plain", "splittable", 2), ("grouped", "group-dependent", 4)])

    def test_macros_make_strings_as_the_compiler_would(self):
        self.assertEqual(self.found(STRINGIFIED), [
            ("plain", "splittable", 6), ("grouped", "group-dependent", 9), ("sized", "size-dependent", 12)])

    def test_raw_strings_arrays_streams_and_macros_hold_kernels(self):
        for text in ('\nauto s = R"CL(kernel void k(global int* a) { printf(")"); })CL";',
                     'const char* s[] = {\n"kernel void k(global int* a) {", "*a = 1;", "}",};',
                     'void f() { std::ostringstream s;\ns << "kernel void k() {" << std::endl; s << 1 << ";}"; }',
                     '\n#define SOURCE "kernel void k() {}"',
                     '\n#define SOURCE "kernel void k() {}"\nconst char* a = SOURCE; const char* b = SOURCE;'):
            self.assertEqual(self.found(text), [("k", "splittable", 2)], text)

    def test_a_string_that_defines_a_helper_is_put_before_its_user(self):
        self.assertEqual(self.found('auto common = "int id(void) { return get_local_id(0); }";\n'
                                    'auto message = "cannot find id(0) {";\n'
                                    'auto source = "kernel void k(global int* a) { a[id()] = 1; }";'),
                         [("k", "group-dependent", 1)])

    def test_the_hosts_conditions_choose_between_literals(self):
        text = ('#ifdef HAVE_OPENCL\nauto s = "kernel void k(global int* a) {"\n#if TILED\n"barrier(0);"\n'
                '#else\n"*a = 1;"\n#endif\n"}";\n#endif\n')
        self.assertEqual(self.found(text), [("k", "splittable", 2)])
        self.assertEqual(self.found(text, "-DTILED"), [("k", "group-dependent", 4)])
        self.assertEqual(self.found("#define TILED 1\n" + text), [("k", "group-dependent", 5)])

    def test_text_that_the_host_computes_is_never_guessed(self):
        self.assertEqual(self.found(APPENDED), [("k", "unknown", 2)])
        self.assert_refuses("-D HOST_type=TEXT", "measure", "host.cpp", "64")
        self.assertEqual(self.found(APPENDED, "-DHOST_type=float"), [("k", "splittable", 2)])
        self.assertEqual(self.json("measure", "host.cpp", "64", "-DHOST_type=float")["outputs"], "identical")
        conditional = APPENDED.replace('  source += std', '  if (twice) source += std')
        self.assertEqual(self.found(conditional, "-DHOST_type=float"), [("k", "unknown", 3)])

    def test_a_string_that_the_host_may_change_gets_no_verdict_unless_it_is_taken_as_read(self):
        start = 'std::string s = "kernel void k(global int* a) { *a = 1; ";\n'
        whole = start.replace('1; "', '1; }"')
        for text in (
                start + 'add_barrier(s); s += "}";',
                start + 'sprintf(s + strlen(s), "%d;", 3); s += "}";',
                whole + 's.replace(s.find("1"), 1, id);',
                whole + 'snprintf(out, sizeof out, s, id);',
                'void f() { sprintf(out, "kernel void k(global int* a, int s) { *a = 5 %s; }", id); }',
                whole + r'if (tiled) s += "\n#define ID get_local_id\n";',
                'auto a = "int f() { return 1; }"; auto b = "int f() { return 2; }";' + whole.replace("1", "f()"),
                '#if 0\n#define FAST\n#endif\n' + start + '#ifndef FAST\ns += "barrier(0);";\n#endif\ns += "}";'):
            self.assertEqual(self.found(text)[0][1], "unknown", text)
            self.assertEqual(self.found(text, "-DHOST_as_read")[0][1], "splittable", text)
        self.assertEqual(self.found(whole + "build(s.c_str(), s.size());")[0][1], "splittable")
        chosen = 'auto id = "get_local_id(0)"; if (flat) id = "1";' + whole.replace("1", '" + id + "')
        self.assertEqual(self.found(chosen)[0][1], "unknown")

    def test_kernels_of_one_name_are_told_apart(self):
        self.write("host.c", 'char a[] = "kernel void k() {}";\nchar b[] = "kernel void k() { barrier(0); }";')
        advise = ("advise", "64", "--device", "h100", "--source", "host.c", "--kernel")
        self.assert_refuses("from --kernel k:1 to k:2", *advise, "k")
        self.assertEqual(self.json(*advise, "k:2")["kernel"]["verdict"], "group-dependent")

    def test_the_compilers_log_has_the_host_files_lines(self):
        self.write("host.c", '\n\n\nchar s[] = "kernel void k() {\\n\\n\\n"\n\n\n\n\n"oops; }";')
        self.assertRegex(self.ndfit("measure", "host.c", "64", status=2).stderr, "host.c:9.*oops")

    def test_opencl_c_is_not_taken_for_host_source(self):
        self.write("k.cl", '#define SAME(x) x\nSAME(kernel void k() { printf("kernel void no() {}"); })')
        self.assertEqual([each["name"] for each in self.json("check", "k.cl")["kernels"]], ["k"])

    def test_finding_no_kernel_is_an_error_that_says_why(self):
        for name, text, cause in (
                ("k.cl", " \n", "it is empty"),
                ("k.cl", "#ifdef FAST\n" + SAXPY + "#endif", "the one at line 2 has no body, or an #if"),
                ("k.cl", '#include "kernels.h"', "the include kernels.h was not found"),
                ("k.cl", "int helper(void) { return 1; }", "no function in it is marked 'kernel'"),
                ("k.cu", "__global__ void k() {}", "CUDA"),
                ("k.spv", b"\x03\x02\x23\x07", "cut short"),
                ("host.cpp", 'kernel make() { return load("k.cl"); }', "none of its strings has one")):
            self.assert_refuses(cause, "check", self.write(name, text))
        self.assert_refuses("none of its strings", "measure", "host.cpp", "64")

    def test_large_files_are_read_in_linear_time(self):
        many = "".join(f'char s{i}[] = "kernel void k{i}() {{"\n#if A{i}\n"barrier(0);"\n#endif\n"}}";\n'
                       for i in range(3000))
        kernels = self.found("#define A7 1\n" + many)
        self.assertEqual((len(kernels), [name for name, verdict, _ in kernels if verdict != "splittable"]),
                         (3000, ["k7"]))
        self.assertEqual(self.found('char s[] = "' + "kernel \\\\ " * 20000 + '", t[] = "kernel void k() {}";'),
                         [("k", "splittable", 1)])

    def test_macros_that_grow_without_end_are_refused(self):
        doubling = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(40))
        self.write("host.c", f'#define M0 "{"kernel " * 500}"\n{doubling}char s[] = M40;')
        self.assert_refuses("its macros expand to over 16 MiB", "check", "host.c")
        self.write("host.c", "#define D(x) x x x x\nchar s[] = \"kernel\"" + "D(" * 12 + ";" + ")" * 12)
        self.assert_refuses("its macros expand to too many tokens", "check", "host.c")
