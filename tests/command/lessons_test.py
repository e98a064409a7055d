"""Each lesson's exercise, as its page gives it.

Under the heading "Exercise", a `diff` block edits the lesson's source, an `sh` block is run, and
the `text` block after it has lines of the output.
"""

import os
import pathlib
import re
import shutil
import subprocess

from support import CommandTest

ROOT = pathlib.Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "samples"
PACKAGE = """Name: ndfit
Description: The library under test
Version: 0
Cflags: -I{root}/include
Libs: {library} -Wl,-rpath,{library.parent} -lOpenCL -lstdc++ -lm
"""
STEP = r"(?:```diff\n(.*?)```.*?)?```sh\n(.*?)```.*?```text\n(.*?)```"


def missing_lines(stated, output):
    """The stated lines that the output lacks. Spacing is free, and `...` stands for any text."""
    printed = [" ".join(line.split()) for line in output.splitlines()]

    def is_printed(line):
        pattern = ".*".join(re.escape(part) for part in " ".join(line.split()).split("..."))
        return any(re.fullmatch(pattern, each) for each in printed)

    return [line for line in stated.splitlines() if not is_printed(line)]


class Lessons(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES, self.dir, dirs_exist_ok=True)
        library = pathlib.Path(os.environ["NDFIT_TEST_LIBRARY"])
        self.write("ndfit.pc", PACKAGE.format(root=ROOT, library=library))
        self.env["PKG_CONFIG_PATH"] = str(self.dir)

    def shell(self, commands):
        return subprocess.run(["sh", "-ec", commands], cwd=self.dir, env=self.env, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=600,
                              check=False)

    def edit(self, source, diff):
        old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] in signs)
                    for signs in (" -", " +"))
        text = source.read_text()
        self.assertEqual(text.count(old), 1, old)
        source.write_text(text.replace(old, new))

    def do_exercise(self, source):
        exercise = source.with_suffix(".md").read_text().partition("\n## Exercise\n")[2]
        self.assertRegex(" ".join(re.findall(r"^```(\w+)", exercise, re.M)),
                         r"^((diff )?sh text ?)+$")
        for diff, commands, stated in re.findall(STEP, exercise, re.S):
            if diff:
                before = self.shell(commands)
                self.assertEqual(before.returncode, 0, before.stdout)
                self.assertTrue(missing_lines(stated, before.stdout), "The edit changes nothing")
                self.edit(source, diff)
            done = self.shell(commands)
            self.assertEqual(missing_lines(stated, done.stdout), [], done.stdout)
            fails_its_own_check = stated.startswith("Expected ")
            self.assertEqual(done.returncode, int(fails_its_own_check), done.stdout)

    def test_each_exercise_gives_what_its_page_states(self):
        sources = sorted(self.dir.glob("[0-9]*.c*"))
        self.assertTrue(sources)
        for source in sources:
            with self.subTest(source.stem):
                self.do_exercise(source)
