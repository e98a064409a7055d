"""What every command does with a full disk, a kill, and input that is not an ordinary file."""

import json
import os
import signal

from support import SAXPY, CommandTest

SWEEP = "sweep k.cl 1024 1024 --arg a=2"


class FilesTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("k.cl", SAXPY)

    def shell(self, line, status=0):
        return self.execute("bash", "-c", line, status=status)


class Output(FilesTest):
    def test_no_command_succeeds_with_a_full_stdout(self):
        self.shell(f"ndfit {SWEEP} --save sweep.json")
        commands = ("advise 100 -d h100", "advise 1194877 -d h100 --fail-below 1", "check k.cl",
                    "devices h100", "template", "template map_1d", "predict 1024 sweep.json", "store",
                    "store path", "measure k.cl 1024 --arg a=2", SWEEP, "advise --help", "--version",
                    "tune k.cl 1024 --arg a=2 --trials 1 --dry-run")
        for command in commands:
            for flag in ("", "--json"):
                error = self.shell(f"ndfit {command} {flag} > /dev/full", status=2).stderr
                self.assertIn("No space left", error, command)

    def test_no_command_succeeds_with_a_full_output_file(self):
        for command in ("devices h100 --save", f"{SWEEP} --svg", f"{SWEEP} --csv", f"{SWEEP} --save"):
            self.assertIn("No space left", self.shell(f"ndfit {command} /dev/full", status=2).stderr)

    def test_a_lost_report_fails_a_run_but_never_hides_the_programs_failure(self):
        self.assertIn("No space left", self.shell("ndfit run --report /dev/full true", status=2).stderr)
        self.shell("ndfit run --json true 2> /dev/full", status=2)
        self.shell("ndfit run --report /dev/full sh -c 'exit 7'", status=7)
        self.shell("ndfit run true 2> /dev/full")

    def test_a_full_stderr_keeps_the_status_of_bad_input(self):
        self.shell("ndfit advise nonsense 2> /dev/full", status=2)

    # A limit on file size stops a write: with a kill, or as a full disk does.
    def test_a_write_that_is_stopped_keeps_the_earlier_file_and_leaves_no_other(self):
        self.write("d.json", "earlier")
        for trap, status in (("", -signal.SIGXFSZ), ("trap '' XFSZ;", 2)):
            self.shell(f"ulimit -c 0 -f 0; {trap} exec ndfit devices h100 --save d.json", status)
            self.assertEqual((self.dir / "d.json").read_text(), "earlier")
        self.ndfit("devices", "h100", "--save", "d.json")
        self.assertEqual(sorted(os.listdir(self.dir)), ["d.json", "k.cl"])

    def test_links_and_permissions_survive_a_write(self):
        self.shell("umask 027; ndfit devices h100 --save new.json; touch own.json; chmod 600 own.json;"
                   "ndfit devices h100 --save own.json; ln -s target.json link.json;"
                   "ndfit run --report link.json true")
        self.assertEqual((self.dir / "new.json").stat().st_mode & 0o777, 0o640)
        self.assertEqual((self.dir / "own.json").stat().st_mode & 0o777, 0o600)
        self.assertEqual(self.read_json("target.json")["format"], "ndfit-report")


class Input(FilesTest):
    def test_a_pipe_is_read_to_its_end(self):
        for line in ("cat k.cl | ndfit check /dev/stdin", "ndfit check <(sleep 2.5; cat k.cl)",
                     "mkfifo pipe; cat k.cl > pipe & ndfit check pipe"):
            self.assertIn("saxpy is splittable", self.shell(line).stdout)

    def test_a_pipe_with_no_writer_and_an_endless_device_are_refused(self):
        os.mkfifo(self.dir / "pipe.json")
        self.assert_refuses("cannot read pipe.json", "devices", "pipe.json")
        self.assert_refuses("limit of 16 MiB", "predict", "1", "/dev/zero")
        self.assert_refuses("Is a directory", "predict", "1", ".")

    # The files are sparse, and there is too little memory to read them up to the limit.
    def test_a_file_over_its_limit_is_refused_by_its_size(self):
        self.shell("truncate -s 2049M huge.bin huge.npy huge.cl huge.json")
        for words, message in (("measure k.cl 64 --arg a=2 --arg x=@huge.bin", "huge.bin is over the limit of 2 GiB"),
                               ("measure k.cl 64 --arg a=2 --arg x=@huge.npy", "huge.npy is over the limit of 2 GiB"),
                               ("check huge.cl", "huge.cl is over the limit of 16 MiB"),
                               ("devices huge.json", "huge.json is over the limit of 16 MiB")):
            line = f"ulimit -d 1000000; POCL_MAX_PTHREAD_COUNT=2 ndfit {words}"
            self.assertIn(message, self.shell(line, status=2).stderr)

    def test_a_stream_that_does_not_fit_in_memory_is_named(self):
        line = "ulimit -d 1000000; POCL_MAX_PTHREAD_COUNT=2 ndfit measure k.cl 64 --arg a=2 --arg x=@/dev/zero"
        self.assertIn("not enough memory to read /dev/zero", self.shell(line, status=2).stderr)

    def test_a_long_value_of_clinfo_is_not_copied_whole_to_each_device(self):
        self.write("long", "Platform Name " + "x" * 500000 + "\n" + "Device Name a\n" * 5000)
        self.assertIn("more than 100 devices", self.shell("ulimit -d 1000000; ndfit devices long", status=2).stderr)

    def test_json_is_read_on_a_small_stack_with_any_number_of_keys(self):
        device = self.json("devices", "h100") | {f"key{i}": i for i in range(200000)}
        self.write("wide.json", json.dumps(device))
        self.assertIn("H100", self.shell("ulimit -s 64; ndfit devices wide.json").stdout)

    def test_an_error_does_not_quote_the_whole_file(self):
        self.write("long.json", '"' + "a" * 100000)
        self.assertLess(len(self.ndfit("devices", "long.json", status=2).stderr), 300)
