"""The code and commands of the README and the guide, as they are written, and the manual's links."""

import os
import pathlib
import re
import shutil
import subprocess

from support import CommandTest

ROOT = pathlib.Path(__file__).resolve().parents[2]
README = (ROOT / "README.md").read_text()
GUIDE = (ROOT / "docs/guide.md").read_text()
LIBRARY = pathlib.Path(os.environ["NDFIT_TEST_LIBRARY"])
SYSTEM_PYTHON = "/usr/bin/python3"
PROGRAM = """#include "lesson.h"
%s
int main(void) {
  const struct Lesson lesson = open_lesson();
  cl_command_queue queue = lesson.queue;
  cl_kernel kernel = build_kernel(lesson, "kernel void k() {}");
  const size_t size = 1194877;
  check(%s);
  return clFinish(queue);
}
"""
# Stands in for the installed ndfit.pc, which the package's own test covers.
PKG_CONFIG_FILE = f"""Name: ndfit
Description: The library under test
Version: 0
Cflags: -I{ROOT}/include
Libs: {LIBRARY} -Wl,-rpath,{LIBRARY.parent} -lOpenCL
"""


def blocks_of(text, language):
    return re.findall(f"^```{language}\n(.*?)^```", text, re.S | re.M)


def lines_of(text, language):
    return [line for block in blocks_of(text, language) for line in block.splitlines()]


def anchors_of(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.S | re.M)
    headings = re.findall(r"^#+ (.*)", prose.lower(), re.M)
    return [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


class Readme(CommandTest):
    def build_app(self, sign):
        *includes, call = (line[1:] for line in lines_of(README, "diff") if line[0] == sign)
        self.write("app.c", PROGRAM % ("\n".join(includes), call.rstrip(";")))
        self.execute("cc", "app.c", ROOT / "samples/lesson.c", "-o", "app", f"-I{ROOT}/samples",
                     f"-I{ROOT}/include", LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}", "-lOpenCL",
                     "-lstdc++", "-lm")

    def test_the_one_word_change(self):
        for sign, splits in (("-", 0), ("+", 1)):
            self.build_app(sign)
            self.assertEqual(self.execute("./app", NDFIT_LOG="1").stderr.count(": split"), splits)

    def test_the_commands(self):
        self.build_app("-")
        commands = [line for line in lines_of(README, "sh") if line.startswith("ndfit ")]
        self.assertTrue(commands)
        for command in commands:
            self.execute("sh", "-c", command)

    def test_ci_runs_the_other_commands(self):
        script = [line.strip().removeprefix("stage ")
                  for line in (ROOT / ".ci/run").read_text().splitlines()]
        for line in lines_of(README, "sh"):
            if not line.startswith("ndfit "):
                self.assertIn(line, script)


class Guide(CommandTest):
    """Each test follows one section. A block of code names its file in its first line."""

    def setUp(self):
        super().setUp()
        for block in blocks_of(GUIDE, "(?:c|cpp|python)"):
            self.write(block.split()[1], block)
        self.write("pkgconfig/ndfit.pc", PKG_CONFIG_FILE)
        self.env["PKG_CONFIG_PATH"] = str(self.dir / "pkgconfig")

    def section(self, title):
        return GUIDE.split(f"\n## {title}\n")[1].split("\n## ")[0]

    def build_app(self):
        self.execute("sh", "-c", lines_of(self.section("Use it from opencl.hpp"), "sh")[0])

    def follow(self, title):
        """Runs a section's commands, and returns what each printed."""
        outputs = []
        for command in lines_of(self.section(title), "sh"):
            # On a busy machine a kernel can really be slower than its baseline.
            tolerance = " || [ $? = 1 ]" if "--baseline" in command else ""
            done = self.execute("sh", "-c", command + tolerance)
            outputs.append(done.stdout + done.stderr)
        return outputs

    def test_every_section_is_followed(self):
        for title in re.findall(r"^## (.*)", GUIDE, re.M):
            self.assertTrue(hasattr(self, "test_" + re.sub(r"\W", "_", title.lower())), title)

    def test_cure_a_cliff(self):
        self.build_app()
        self.assertRegex(self.follow("Cure a cliff")[0], r"1,000,003 +NULL +split")

    def test_tune_a_program(self):
        self.build_app()
        self.assertRegex(self.follow("Tune a program")[-1], r"smooth +\w+ +1,000,003 +NULL")

    def test_find_where_the_time_goes(self):
        self.build_app()
        outputs = self.follow("Find where the time goes")
        self.assertIn("Kernels took", outputs[0])
        self.assertTrue(self.read_json("trace.json")["traceEvents"])
        self.assertIn("the baseline", "".join(outputs))

    def test_advise_without_the_hardware(self):
        title = "Advise without the hardware"
        printed = self.follow(title)[0].splitlines()
        for line in lines_of(self.section(title), "text"):
            self.assertIn(line, printed)

    def test_guard_a_kernel(self):
        checked, measured = self.follow("Guard a kernel")
        self.assertIn(lines_of(self.section("Guard a kernel"), "text")[0], checked)
        self.assertRegex(measured, r"shape .* pad ")

    def test_use_it_from_opencl_hpp(self):
        self.assertIn("scale over 1000003: split", self.follow("Use it from opencl.hpp")[-1])

    def test_use_it_from_pyopencl(self):
        if not shutil.which(SYSTEM_PYTHON) or subprocess.run(
                [SYSTEM_PYTHON, "-c", "import pyopencl"], capture_output=True, check=False).returncode:
            self.skipTest("PyOpenCL is not installed")
        (self.dir / "bin").mkdir()
        (self.dir / "bin/python3").symlink_to(SYSTEM_PYTHON)
        self.env["PATH"] = f"{self.dir}/bin:{self.env['PATH']}"
        self.env["XDG_CACHE_HOME"] = str(self.dir / "cache")
        self.execute("python3", "app.py")  # This fills the cache that --from-source passes over.
        for output in self.follow("Use it from PyOpenCL"):
            self.assertRegex(output, r"1,000,003 +NULL +split")


class Manual(CommandTest):
    def test_every_link_leads_somewhere(self):
        broken = []
        for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("samples/*.md")):
            for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / path if path else page
                if not target.is_file() or (anchor and anchor not in anchors_of(target)):
                    broken.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
        self.assertFalse(broken, "\n".join(broken))

    def test_the_readme_lists_every_page(self):
        for page in ROOT.glob("docs/*/*.md"):
            self.assertIn(f"]({page.relative_to(ROOT)})", README)
