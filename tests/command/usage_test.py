"""What helps a user at the prompt: suggestions, the manual page, completion and progress."""

import os
import pty
import re
import subprocess

from support import SAXPY, CommandTest


class Usage(CommandTest):
    def commands(self):
        listing = self.ndfit("--help").stdout.partition("Subcommands:")[2].partition("\n\n")[0]
        names = re.findall(r"^  (\w+) ", listing, re.M)
        self.assertGreater(len(names), 10)
        return names

    def complete(self, *words):
        script = self.ndfit("--completion").stdout + """
            COMP_WORDS=(ndfit "$@") COMP_CWORD=$#; _ndfit; echo "${COMPREPLY[*]}" """
        return self.execute("bash", "-c", script, "bash", *words).stdout.split()

    def on_a_terminal(self, *words):
        ours, theirs = pty.openpty()
        with subprocess.Popen(["ndfit", *words], cwd=self.dir, env=dict(self.env, TERM="xterm"),
                              stdout=subprocess.DEVNULL, stderr=theirs), open(ours, "rb", 0) as screen:
            os.close(theirs)
            shown = b""
            try:
                while more := screen.read(4096):
                    shown += more
            except OSError:  # Linux ends a terminal with EIO.
                pass
        return shown.decode()

    def test_a_mistyped_word_gets_a_suggestion(self):
        for meant, words in (("advise", ["advize", "1"]), ("run", ["rnu"]), ("devices", ["Device"]),
                             ("--werror", ["check", "--wrror", "k.cl"]),
                             ("--device", ["advise", "1", "--devcie=h100"]),
                             ("--flops", ["measure", "--floops", "1"]),
                             ("--fail-below", ["advise", "1", "--fail_below", "1"]),
                             ("passes", ["twin", "k.cl", "--form", "pases"]),
                             ("--tune", ["run", "--tuen", "--", "true"])):
            self.assert_refuses(f"did you mean '{meant}'?", *words)
        self.assert_refuses("'ndfit check --help' lists them", "check", "--sandwich")

    def test_an_empty_value_never_swallows_the_next_word(self):
        paths = [self.write(name, SAXPY) for name in ("a.cl", "b.cl")]
        self.assertEqual(len(self.json("check", "--options=", *paths)["kernels"]), 2)
        self.assert_refuses("'a.cl' is no build option", "check", "--options", *paths)
        for flag in ("--report=", "--trace=", "--export="):
            self.assert_refuses("it is empty", "run", flag, "--", "true")
        for flag in ("--source=", "--local=", "--device="):
            self.assert_refuses("it is empty", "advise", "64", flag, "--fail-below", "0.5")

    def test_the_manual_page_and_completion_have_every_option_of_the_help(self):
        sections = self.ndfit("--manual").stdout.replace("\\-", "-").split(".SS ndfit ")
        self.assertEqual(self.complete(""), self.commands())
        for command, section in zip(self.commands(), sections[1:], strict=True):
            listing = re.findall(r"^  (-\S+)", self.ndfit(command, "--help").stdout, re.M)
            flags = ",".join(listing).split(",")
            self.assertEqual(self.complete(command, "-"), flags)
            for flag in flags:
                self.assertIn(flag, section)

    def test_completion_offers_values_and_leaves_files_to_the_shell(self):
        self.assertEqual(self.complete("advise", "1", "--device", "h"), ["h100", "h200"])
        self.assertEqual(self.complete("advise", "1", "--device", "=", "h"), ["h100", "h200"])
        self.assertEqual(self.complete("template", "til"), ["tiled_stencil"])
        self.assertEqual(self.complete("store", "cl"), ["clear"])
        self.assertEqual(self.complete("check", ""), [])
        self.assertEqual(self.complete("run", "--", "./app", "--t"), [])

    def test_long_work_shows_progress_only_on_a_terminal(self):
        self.write("src/k.cl", SAXPY)
        workload = ("src/k.cl", "1009", "--arg", "a=2")
        for step, words in (("src/k.cl", ("check", "src")), ("timing", ("measure", *workload)),
                            ("trying", ("tune", *workload, "--trials", "1", "--dry-run"))):
            self.assertIn(step, self.on_a_terminal(*words))
            self.assertEqual(self.ndfit(*words).stderr, "")
