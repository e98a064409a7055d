"""ndfit run: comparing, refusals, --override-local, cached binaries and exports, on a real driver."""

import json

from support import CommandTest


class Comparing(CommandTest):
    def test_a_saving_is_null_until_the_launch_as_written_has_been_timed(self):
        program = ("plain_app", "splittable", "1194877", "10")
        report = self.report(*program, NDFIT_LEARN="0")
        self.assertEqual((report["saved_ms"], report["entries"][0]["saved_ms"]), (None, None))
        self.assertIn("--compare", self.done.stderr)

        report = self.report(*program, flags=["--compare"], NDFIT_LEARN="0")
        (entry,) = report["entries"]
        self.assertEqual([shape["strategy"] for shape in entry["shapes"]], ["split", "plain"])
        self.assertIsInstance(entry["saved_ms"], float)
        self.assertEqual(report["saved_ms"], entry["saved_ms"])


class Variables(CommandTest):
    def test_a_mistyped_form_of_twin_is_refused(self):
        self.assert_refuses("NDFIT_TWINS is 'tile'", "run", "--", "true", NDFIT_TWINS="tile")
        for word in ("Items_4 ", "ALWAYS", "off", "1"):
            self.ndfit("run", "--", "true", NDFIT_TWINS=word)


class Refusals(CommandTest):
    def refusal(self, *arguments, flags=()):
        report = self.report("plain_app", *arguments, flags=flags, status=1)
        (refusal,) = report["refusals"]
        self.assertIn(f"failed with error {refusal['error']}\n", self.done.stderr)
        self.assertIn(refusal["error_name"], self.done.stderr)
        self.assertEqual((refusal["kernel"], report["launches"]), (arguments[0], 0))
        return refusal

    def test_each_names_its_limit_and_a_size_that_runs(self):
        for arguments, cause, is_mendable in (
                (("splittable", "1000", "1", "64"), "64 does not divide 1000", True),
                (("splittable", "65536", "1", "65536"), "exceeds the device's limit", True),
                (("required", "1024", "1", "32"), "differs from the kernel's reqd_work_group_size", False),
                (("grouped", "1000", "1", "64"), "64 does not divide 1000", False)):
            refusal = self.refusal(*arguments)
            self.assertIn(cause, refusal["cause"])
            self.assertEqual((refusal["size"], refusal["local"]), ([int(arguments[1])], [int(arguments[3])]))
            self.assertEqual(refusal["override_would_help"], is_mendable)
            self.assertEqual("--override-local" in self.done.stderr, is_mendable)
            self.execute("plain_app", *arguments[:3], str(refusal["legal_local"][0]))
            if is_mendable:
                (entry,) = self.report("plain_app", *arguments, flags=["--override-local"])["entries"]
                self.assertTrue(entry["was_mended"])
            else:
                self.refusal(*arguments, flags=["--override-local"])


class Overriding(CommandTest):
    def test_a_wasteful_size_is_replaced_only_on_request_and_only_where_it_cannot_be_seen(self):
        for kernel, flags, is_replaced in (("splittable", [], False),
                                           ("splittable", ["--override-local"], True),
                                           ("grouped", ["--override-local"], False)):
            (entry,) = self.report("plain_app", kernel, "1048576", "2", "1", flags=flags)["entries"]
            self.assertEqual(entry["used"]["local"] != [1], is_replaced)
            self.assertEqual((entry["given_local"], entry["driver"]["local"]), ([1], [1]))
            self.assertEqual(entry["override_would_help"], not flags)

    def test_null_gets_the_required_size(self):
        (refusal,) = self.report("plain_app", "required", "1024", "2", status=1)["refusals"]
        self.assertEqual((refusal["local"], refusal["legal_local"], refusal["override_would_help"]),
                         (None, [64], True))
        (entry,) = self.report("plain_app", "required", "1024", "2", NDFIT_OVERRIDE_LOCAL="1")["entries"]
        self.assertEqual((entry["used"]["local"], entry["was_mended"]), ([64], True))


class CachedBinaries(CommandTest):
    def test_the_headline_names_the_flag_which_deletes_nothing_and_is_needed_once(self):
        program = ("plain_app", "cached", "1194877", "1")
        self.env["XDG_CACHE_HOME"] = str(self.dir / "cache")
        self.execute(*program)
        binary = (self.dir / "plain_app.bin").read_bytes()
        report = self.report(*program)
        self.assertEqual(report["entries"][0]["verdict"], "unknown")
        self.assertIn("--from-source", report["headline"][-1])

        self.assertEqual(self.report(*program, flags=["--from-source"])["entries"][0]["strategy"], "split")
        self.assertEqual((self.dir / "plain_app.bin").read_bytes(), binary)
        report = self.report(*program)
        self.assertEqual((report["entries"][0]["strategy"], report["builds"]), ("split", []))


class Exports(CommandTest):
    FOLDER = "it's $(touch ran) here"

    def test_the_commands_run_without_the_programs_own_files(self):
        self.write("own/header.h", "#define UNUSED 1\n")
        report = self.report("plain_app", "mixed", "4096", "1", "64", flags=["--export", self.FOLDER],
                             PLAIN_APP_OPTIONS="-D WITH_HEADER -I own")
        (self.dir / "own/header.h").unlink()
        (export,) = report["exports"]
        for word in ("out=4096", "a=0.1", "'v=1;-2;3;4'", "pair=uint2", "'p=5;6'", "scratch=16", "--local 64"):
            self.assertIn(word, export["measure"])
        for command in (export["advise"], export["measure"]):
            self.assertIn(command, self.done.stderr)
            self.assertIn(command, (self.dir / self.FOLDER / "commands.sh").read_text())
            self.assertIn("mixed", self.execute("sh", "-c", command).stdout)
        self.assertFalse((self.dir / "ran").exists())

        own_folder = self.dir / self.FOLDER / export["program_digest"]
        (launch,) = json.loads((own_folder / "launches.json").read_text())["launches"]
        self.assertEqual(launch["arguments"][3], {"name": "p", "type": "pair", "hex": "0500000006000000"})

    def test_a_typedef_keeps_its_meaning(self):
        (export,) = self.report("plain_app", "typed", "64", "1", flags=["--export", "out"])["exports"]
        self.assertNotIn("--type", export["measure"])
        for word in ("a=0.1", "x=64"):
            self.assertIn(word, export["measure"])
        self.assertIn("typed", self.execute("sh", "-c", export["measure"]).stdout)

    def test_a_kernel_with_no_source_gets_no_command(self):
        (export,) = self.report("plain_app", "linked", "64", "1", flags=["--export", "out"])["exports"]
        self.assertEqual((export["advise"], export["measure"]), (None, None))
        self.assertIn("no one source", export["obstacle"])

    def test_a_folder_that_cannot_be_made_stops_the_run(self):
        self.assert_refuses("cannot make", "run", "--export", self.write("file", "") + "/out", "touch", "ran")
        self.assertFalse((self.dir / "ran").exists())
