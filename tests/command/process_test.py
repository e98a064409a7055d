"""ndfit run as a stand-in for its program: stops, kills and descriptors."""

import os
import pathlib
import pty
import select
import signal
import subprocess
import time

from support import CommandTest

WAITS_FOR_A_LINE = "echo $$; read line; exit 3"


def state_of(pid):
    return pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]


class ProcessTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.temp = self.dir / "temp"
        self.temp.mkdir()
        self.env["TMPDIR"] = str(self.temp)

    def start(self, script, **options):
        """Returns the run, and the number that the script prints first."""
        run = subprocess.Popen(["ndfit", "run", "--", "sh", "-c", script], env=self.env,
                               stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                               stderr=subprocess.DEVNULL, start_new_session=True, **options)
        self.addCleanup(run.communicate)
        self.addCleanup(run.kill)
        return run, int(run.stdout.readline())

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)


class Stopping(ProcessTest):
    def test_the_run_follows_a_program_that_is_stopped_and_continued_alone(self):
        run, program = self.start(WAITS_FOR_A_LINE)
        for _ in range(3):
            os.kill(program, signal.SIGSTOP)
            self.wait_until(lambda: state_of(run.pid) == "T")
            os.kill(program, signal.SIGCONT)
            self.wait_until(lambda: state_of(run.pid) != "T")
        for _ in range(200):
            os.kill(program, signal.SIGSTOP)
            time.sleep(0.001)
            os.kill(program, signal.SIGCONT)
        run.communicate(b"\n", timeout=60)
        self.assertEqual(run.returncode, 3)

    def test_the_run_ends_with_a_program_that_is_killed_while_stopped(self):
        run, program = self.start(WAITS_FOR_A_LINE)
        os.kill(program, signal.SIGSTOP)
        self.wait_until(lambda: state_of(run.pid) == "T")
        os.kill(program, signal.SIGKILL)
        self.assertEqual(run.wait(60), -signal.SIGKILL)

    def test_control_z_and_fg_in_a_shell(self):
        shell, terminal = pty.fork()
        if shell == 0:
            os.execvpe("bash", ["bash", "--norc", "--noediting", "+o", "history", "-i"], self.env)
        self.addCleanup(os.waitpid, shell, 0)
        self.addCleanup(os.close, terminal)

        def type_and_expect(keys, answer):
            os.write(terminal, keys)
            seen = b""
            while answer not in seen:
                self.assertTrue(select.select([terminal], [], [], 60)[0], seen)
                seen += os.read(terminal, 4096)

        type_and_expect(b"ndfit run -- sh -c 'echo $((6 * 7))s; exec sed s/i/o/'\n", b"42s")
        for _ in range(50):
            type_and_expect(b"\x1a", b"Stopped")
            type_and_expect(b"fg\nping\n", b"pong")
        type_and_expect(b"\x04", b"never loaded")
        type_and_expect(b"echo status $?\n", b"status 0")


class Descriptors(ProcessTest):
    def test_a_pipe_ends_when_the_program_closes_it(self):
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        run, _ = self.start(f"exec bash -c 'exec {writer}>&-; {WAITS_FOR_A_LINE}'", pass_fds=[writer])
        os.close(writer)
        self.assertTrue(select.select([reader], [], [], 60)[0])
        self.assertIsNone(run.poll())

    def test_a_report_can_go_to_an_inherited_descriptor(self):
        for path in ("/dev/stdout", "/dev/fd/7 7>&1 >/dev/null", "/proc/self/fd/1", ">(cat)"):
            self.assertIn("</html>", self.execute("bash", "-c", f"ndfit run --report {path} true").stdout)

    def test_closed_streams_stay_closed_for_the_program(self):
        script = "for n in 0 1 2; do test -e /proc/$$/fd/$n && exit 1; done; exit 5"
        self.execute("sh", "-c", 'ndfit run -- sh -c "$0" <&- >&- 2>&-', script, status=5)
        self.assertIn("No such file", self.execute("sh", "-c", "ndfit run ./absent <&- >&-", status=127).stderr)


class Leftovers(ProcessTest):
    def test_a_killed_run_leaves_nothing(self):
        for kill in (os.kill, os.killpg):
            run, _ = self.start(WAITS_FOR_A_LINE)
            self.assertEqual(len(os.listdir(self.temp)), 1)
            kill(run.pid, signal.SIGKILL)
            self.wait_until(lambda: not os.listdir(self.temp))

    def test_a_run_removes_abandoned_ledgers_and_no_others(self):
        self.start(WAITS_FOR_A_LINE)
        self.write("temp/ndfit-notes/ledger", "")
        kept = set(os.listdir(self.temp))
        self.write("temp/ndfit-ledger-abcdef/ledger", "")
        self.ndfit("run", "true")
        self.assertEqual(set(os.listdir(self.temp)), kept)
