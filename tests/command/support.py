"""Runs the command in a folder, a store and a cache of its own. CTest puts the programs on PATH.

`python3 -m support MODULE` runs a module's tests, and notes those that are skipped.
"""

import json
import os
import pathlib
import subprocess
import sys
import tempfile
import unittest

SAXPY = """kernel void saxpy(float a, global const float* x, global float* y) {
  const size_t i = get_global_id(0);
  y[i] += a * x[i];
}
"""


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.dir = pathlib.Path(folder.name)
        self.env = dict(os.environ, NDFIT_STORE=str(self.dir / "store"))

    def write(self, name, text):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def read_json(self, name):
        return json.loads((self.dir / name).read_text())

    def execute(self, *words, status=0, stdin="", **env):
        done = subprocess.run(words, cwd=self.dir, env=dict(self.env, **env), input=stdin,
                              capture_output=True, text=True, timeout=600, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def ndfit(self, *words, **options):
        return self.execute("ndfit", *words, **options)

    def json(self, *words, **options):
        return json.loads(self.ndfit(*words, "--json", **options).stdout)

    def report(self, *program, flags=(), **options):
        self.done = self.ndfit("run", *flags, "--report", "report.json", "--", *program, **options)
        return self.read_json("report.json")

    def assert_refuses(self, cause, *words, **env):
        error = self.ndfit(*words, status=2, **env).stderr
        self.assertEqual(error.count("\n"), 1, error)
        self.assertIn(cause, error)


def main():
    result = unittest.main(module=None, verbosity=2, exit=False).result
    with open(os.environ.get("NDFIT_TEST_SKIPS", os.devnull), "a", encoding="utf-8") as skips:
        skips.writelines(f"{test.id()}: {reason}\n" for test, reason in result.skipped)
    whole_cases = [test for test, _ in result.skipped if not hasattr(test, "test_case")]
    if result.wasSuccessful() and whole_cases and len(whole_cases) >= result.testsRun:
        print("Every case was skipped")
    return 0 if result.wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main())
