"""The README's code and commands, as they are written, and the manual's links."""

import os
import pathlib
import re

from support import CommandTest

ROOT = pathlib.Path(__file__).resolve().parents[2]
README = (ROOT / "README.md").read_text()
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


def lines_of(language):
    return [line for block in re.findall(f"```{language}\n(.*?)```", README, re.S)
            for line in block.splitlines()]


class Readme(CommandTest):
    def build_app(self, sign):
        *includes, call = (line[1:] for line in lines_of("diff") if line[0] == sign)
        self.write("app.c", PROGRAM % ("\n".join(includes), call.rstrip(";")))
        libraries = pathlib.Path(os.environ["NDFIT_TEST_LIBRARY"])
        self.execute("cc", "app.c", ROOT / "samples/lesson.c", "-o", "app", f"-I{ROOT}/samples",
                     f"-I{ROOT}/include", libraries, f"-Wl,-rpath,{libraries.parent}", "-lOpenCL",
                     "-lstdc++", "-lm")

    def test_the_one_word_change(self):
        for sign, splits in (("-", 0), ("+", 1)):
            self.build_app(sign)
            self.assertEqual(self.execute("./app", NDFIT_LOG="1").stderr.count(": split"), splits)

    def test_the_commands(self):
        self.build_app("-")
        commands = [line for line in lines_of("sh") if line.startswith("ndfit ")]
        self.assertGreater(len(commands), 5)
        for command in commands:
            self.execute("sh", "-c", command)

    def test_ci_runs_the_other_commands(self):
        script = [line.strip().removeprefix("stage ")
                  for line in (ROOT / ".ci/run").read_text().splitlines()]
        for line in lines_of("sh"):
            if not line.startswith("ndfit "):
                self.assertIn(line, script)

    def test_every_link_leads_somewhere(self):
        for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("samples/*.md")):
            for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
                text = (page.parent / path if path else page).read_text()
                headings = re.findall(r"^#+ (.*)", text.lower(), re.M)
                anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                self.assertIn(anchor, ["", *anchors], page)
