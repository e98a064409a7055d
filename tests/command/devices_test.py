"""What --device takes, and the limits of drivers that advise knows."""

import json
import shutil
import unittest
from typing import Any

from support import SAXPY, CommandTest


def section(platform: str, name: str, kind: str, units: int, limit: int, vendor: str = "0x0") -> str:
    """One platform with one device, laid out as clinfo does it."""
    rows = (("  Platform Name", platform), ("Number of devices", 1), ("  Device Name", name),
            ("  Device Vendor ID", vendor), ("  Device Version", "OpenCL 2.0 r1"),
            ("  Driver Version", "25.0"), ("  Device Type", kind), ("  Max compute units", units),
            ("  Max clock frequency", "800MHz"), ("  Max work item sizes", f"{limit}x{limit}x64"),
            ("  Max work group size", limit), ("  Max work group size (AMD)", 2048),
            ("    float", "4 / 8"), ("  Address bits", "64, Little-Endian"),
            ("  Local memory size", "16384 (16KiB)"), ("  Local memory size per CU (AMD)", 65536))
    return "".join(f"{label:50}{value}\n" for label, value in rows) + "\n"


PHONE = section("ARM Platform", "Mali-G77 r0p1", "GPU", 9, 512)
CPU = section("Portable Computing Language", "cpu-cortex-a76", "CPU", 4, 4096)
SUMMARY = "NULL platform behavior\n    Platform Name    ARM Platform\n    Device Name    Mali\n"

AS_JSON = json.dumps({
    "platforms": [{"CL_PLATFORM_NAME": "Clover"}, {"CL_PLATFORM_NAME": "NVIDIA CUDA"}],
    "devices": [{"online": []}, {"online": [{
        "CL_DEVICE_NAME": "Card \"A\"", "CL_DEVICE_VENDOR_ID": 0x10de,
        "CL_DEVICE_VERSION": "OpenCL 1.2", "CL_DEVICE_TYPE": {"raw": 4, "type": ["CL_DEVICE_TYPE_GPU"]},
        "CL_DEVICE_MAX_COMPUTE_UNITS": 28, "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV": 8,
        "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV": 6, "CL_DEVICE_MAX_WORK_ITEM_SIZES": [1024, 1024, 64],
        "CL_DEVICE_MAX_WORK_GROUP_SIZE": 1024, "CL_DEVICE_LOCAL_MEM_SIZE": 49152}]}]}, indent=1)

BY_AMDS_PROGRAM = """  Platform Name:\t\t AMD Accelerated Parallel Processing
Number of devices:\t\t 1
  Device Type:\t\t CL_DEVICE_TYPE_GPU
  Vendor ID:\t\t 1002h
  Max compute units:\t\t 6
    Max work items[0]:\t\t 1024
    Max work items[1]:\t\t 1024
    Max work items[2]:\t\t 1024
  Max work group size:\t\t 256
  Local memory size:\t\t 65536
  Name:\t\t gfx1103
  Version:\t\t OpenCL 2.0 AMD-APP
"""


class Names(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.env["OCL_ICD_VENDORS"] = str(self.dir)

    def test_a_product_that_is_not_built_in_gets_its_family(self):
        for name, family in (("GTX 980", "sm_52"), ("K80", "sm_37"), ("Jetson Nano", "sm_53"),
                             ("L4", "sm_89"), ("A10", "sm_86"), ("Radeon VII", "gcn"), ("gtx970", "sm_52"),
                             ("NVIDIA A100-SXM4-40GB", "sm_80"), ("GeForce GTX 1060 6GB", "sm_61"),
                             ("RTX A4000", "sm_86"), ("GTX 780 Ti", "sm_35"), ("Tesla P40", "sm_61"),
                             ("A100 80GB", "sm_80"), ("A1000", "sm_86"), ("MX130", "sm_50"), ("Jetson TX2", "sm_61")):
            self.assertEqual(self.json("advise", "1000", "-d", name)["device"]["family"], family, name)

    def test_clinfo_is_believed_where_the_name_leaves_room(self):
        def advise(text, *flags):
            return self.json("advise", "1194877", "-d", self.write("c.txt", text), *flags)

        radeon = section("rusticl", "AMD Radeon RX 6700 XT (navi22)", "GPU", 40, 1024, "0x1002")
        self.assertEqual(advise(radeon)["device"]["lanes"], 32)
        self.assertEqual(advise(radeon + "  Preferred work group size multiple (device)  1\n"
                                         "  Preferred work group size multiple (kernel)  64\n")["device"]["lanes"], 64)
        wide = self.json("advise", "2^20", "-d", "c.txt", "-l", "256", "--registers", "64")
        self.assertEqual(wide["given"]["occupancy"], 0.5)
        device = advise(section("NVIDIA CUDA", "NVIDIA GeForce RTX 3060 Laptop GPU", "GPU", 30, 1024))["device"]
        self.assertEqual((device["family"], device["family_is_guess"]), ("sm_86", False))

        flags = ("-l", "64", "-f", self.write("k.cl", SAXPY), "--options=-cl-arm-non-uniform-work-group-size")
        self.assertFalse(advise(PHONE, *flags)["given"]["legal"])
        extensions = "  Device Extensions  " + "cl_khr_icd " * 40 + "cl_arm_non_uniform_work_group_size\n"
        self.assertTrue(advise(PHONE + extensions, *flags)["given"]["legal"])
        self.ndfit("devices", "c.txt", "--save", "saved.json")
        self.assertTrue(self.json("advise", "1194877", "-d", "saved.json", *flags)["given"]["legal"])

    def test_a_machine_with_no_driver_or_no_device_is_called_that(self):
        for text, cause in (("Number of platforms     0\n", "no OpenCL driver"),
                            ("#PLATFORMS  0\r\n", "no OpenCL driver"),
                            ('{ "platforms" : [ ] }', "no OpenCL driver"),
                            ("ERROR: clGetPlatformIDs(-1001)\n", "no OpenCL driver"),
                            ("Number of platforms 1\n  Platform Name  Clover\nNumber of devices  0\n", "finds no device")):
            self.assert_refuses(cause, "devices", self.write("c.txt", text))

    def test_damaged_json_is_given_its_line_and_cause(self):
        self.write("d.json", '{\n  "format": "ndfit-device",,\n}')
        for words in (("devices", "d.json"), ("predict", "1", "d.json"), ("run", "--baseline", "d.json", "true")):
            self.assert_refuses("d.json is damaged: at line 2, column 28: syntax error", *words)

    def test_a_device_answers_to_the_names_that_people_use(self) -> None:
        for name, built_in in (
                ("mali", "mali-g78"), ("Adreno", "adreno-740"), ("M1", "apple-m1"),
                ("RDNA4", "rx-9070-xt"), ("Intel(R) UHD Graphics 620", "uhd-620"),
                ("gen9", "uhd-620"), ("gfx1030", "rx-6900-xt"), ("RX 580", "rx-580"),
                ("AMD Radeon RX 580 Series", "rx-580"), ("Raspberry Pi 3", "videocore-iv"),
                ("NVIDIA GeForce RTX 4090", "rtx-4090"), ("Lunar Lake", "arc-140v")):
            self.assertEqual(self.json("devices", name), self.json("devices", built_in), name)

    def test_a_relative_stands_in_and_says_so(self) -> None:
        for name, family in (("gfx1032", "rdna2"), ("RX 6700 XT", "rdna2"), ("Mali-G76", "bifrost"),
                             ("Apple M3 Pro", "apple"), ("RTX 3060", "sm_86")):
            advice = self.json("advise", "9", "-d", name)
            self.assertEqual(advice["device"]["family"], family)
            self.assertIn(f"'{name}' is not built in", " ".join(advice["notes"]))

    def test_only_a_close_name_is_suggested(self) -> None:
        self.assert_refuses("did you mean 'mali-g78'", "devices", "mail-g78")
        for name in ("powervr", "vivante", "x", "gfx9999"):
            self.assertNotIn("did you mean", self.ndfit("devices", name, status=2).stderr)

    def test_occupancy_that_is_not_public_is_not_made_up(self) -> None:
        advice = self.json("advise", "1194877", "-d", "apple-m1")
        self.assertEqual(advice["driver"]["lane_use"], 1 / 32)
        for key in ("occupancy", "occupancy_limit", "groups_per_unit", "rounds", "tail"):
            self.assertIsNone(advice["driver"][key])
        self.assertIn("Occupancy is unknown", self.ndfit("advise", "9", "-d", "adreno-740").stdout)

    def test_gfx1103_holds_9_wavefronts_at_100_registers(self) -> None:
        given = self.json("advise", "2^20", "-d", "gfx1103", "-l", "32", "--registers", "100")["given"]
        self.assertEqual(given["occupancy"], 9 / 16)


class Clinfo(CommandTest):
    def read(self, text: str | bytes, part: str = "") -> Any:
        return self.json("devices", self.write("clinfo.txt", text) + part)

    def figures(self, text: str | bytes, part: str = "") -> str:
        return ("{driver} {family} {compute_units} {lanes} {max_items_per_group} "
                "{max_items_per_dim} {local_mem_bytes}").format(**self.read(text, part))

    @unittest.skipUnless(shutil.which("clinfo"), "clinfo is not installed")
    def test_each_form_gives_what_the_driver_itself_says(self) -> None:
        installed = dict(self.json("devices", "0"), source="clinfo's output")
        for flags in ((), ("--raw",), ("--json",)):
            self.assertEqual(self.read(self.execute("clinfo", *flags).stdout), installed, flags)

    def test_a_paste_is_read_however_it_was_treated(self) -> None:
        lines = PHONE.splitlines()
        for text in (PHONE + SUMMARY, "\ufeff" + PHONE.replace("\n", "\r\n"), PHONE.encode("utf-16"),
                     "".join(f">     {line}\n" for line in lines), PHONE.upper(),
                     "\n".join(" ".join(line.split()) for line in lines),
                     PHONE.replace("  ", "\u00a0 "), "\n".join(lines[2:]),
                     f"Name: my bug\nVersion: 3\n```\n$ clinfo\n{PHONE}```\nThanks!"):
            self.assertEqual(self.figures(text), "mali valhall 9 16 512 [512, 512, 64] 16384")

    def test_json_is_read_in_a_quotation_and_amds_own_program_too(self) -> None:
        quoted = "Here:\r\n" + "".join(f"> {line}\r\n" for line in AS_JSON.splitlines()) + "Bye"
        for text in (AS_JSON, quoted):
            self.assertEqual(self.figures(text), "nvidia sm_86 28 32 1024 [1024, 1024, 64] 49152")
        self.assertEqual(self.read(AS_JSON)["name"], 'Card "A"')
        self.assertEqual(self.figures(BY_AMDS_PROGRAM),
                         "amd rdna3-small 6 32 256 [1024, 1024, 1024] 65536")

    def test_of_several_devices_the_first_gpu_is_taken_unless_another_is_named(self) -> None:
        self.assertEqual(self.read(CPU + PHONE)["name"], "Mali-G77 r0p1")
        self.assertIn("1 is cpu-cortex-a76", self.ndfit("advise", "9", "-d", "clinfo.txt").stdout)
        for part in (":1", ":cpu", ":Cortex"):
            self.assertEqual(self.figures(CPU + PHONE, part), "pocl cpu 4 8 4096 [4096, 4096, 64] 16384")
        self.assert_refuses("no device '2'", "devices", "clinfo.txt:2")
        self.assertEqual(self.read(CPU + PHONE[:400])["name"], "cpu-cortex-a76")

    def test_a_paste_that_is_cut_short_gives_no_wrong_figure(self) -> None:
        for text, limit, memory in ((PHONE, "512\n", "16384"), (AS_JSON, "1024,\n     \"CL", "49152")):
            self.write("cut", text[:text.rindex(limit) + 2])
            self.assert_refuses("lacks 'Max work group size'", "devices", "cut")
            advice = self.json("advise", "9", "-d", self.write("cut", text[:text.index(memory) + 4]))
            self.assertEqual(advice["device"]["local_mem_bytes"], 32768)
            self.assertIn("lacks 'Local memory size'", " ".join(advice["notes"]))

    def test_a_field_that_is_missing_or_wrong_is_named(self) -> None:
        for text, cause in (
                (PHONE.replace("compute units", "compute unist"), "lacks 'Max compute units'"),
                (PHONE.replace("512x512x64", "512x512"), "'512x512' for 'Max work item sizes'"),
                (PHONE.replace("16384 (", "16k ("), "for 'Local memory size'"),
                (PHONE.replace("GPU", "GUP"), "'GUP' for 'Device Type'"),
                (AS_JSON.replace("28", '"many"'), "CL_DEVICE_MAX_COMPUTE_UNITS"),
                (AS_JSON.replace("28", "-28"), "CL_DEVICE_MAX_COMPUTE_UNITS"),
                ("Number of platforms   1\n", "describes no device"),
                ("hello", "neither a saved device nor clinfo's output")):
            self.assert_refuses(cause, "devices", self.write("bad", text))

    def test_so_is_each_field_of_a_saved_device(self) -> None:
        saved = self.json("devices", "h100")
        for key in saved:
            without = {other: value for other, value in saved.items() if other != key}
            for broken in (without, dict(saved, **{key: {}})):
                self.assert_refuses(key, "devices", self.write("d.json", json.dumps(broken)))

    def test_a_device_of_opencl_1_0_is_never_split_even_when_saved(self) -> None:
        self.write("old", section("AMD", "Juniper", "GPU", 9, 256, "0x1002").replace("2.0 r1", "1.0"))
        self.ndfit("devices", "old", "--save", "old.json")
        self.assertEqual(self.json("advise", "1194877", "-d", "old.json")["advice"]["strategy"], "plain")


class Limits(CommandTest):
    def requiring(self, size: int) -> str:
        return self.write("k.cl", f"__attribute__((reqd_work_group_size({size}, 1, 1))) " + SAXPY)

    def assert_mended(self, limit: str, size: str, *flags: str) -> Any:
        """The problem names the limit, and the size that it offers has none."""
        advice = self.json("advise", size, *flags, status=1)
        self.assertIn(limit, advice["problem"]["limit"])
        others = flags[:flags.index("-l")] if "-l" in flags else flags
        legal = "x".join(map(str, advice["problem"]["legal_local"]))
        self.assertTrue(self.json("advise", size, *others, "-l", legal)["given"]["legal"])
        return advice

    def test_a_fixed_local_size_gets_the_limit_and_a_legal_size(self) -> None:
        self.assert_mended("device's limit of 12", "1536", "-d", "videocore-iv", "-l", "128")
        problem = self.json("advise", "757", "-d", "videocore-iv", "-l", "8")["problem"]
        self.assertEqual((problem["limit"], problem["legal_local"]), ("8 does not divide 757", [1]))
        self.assertIn("1 is wasteful", self.json("advise", "1e6", "-d", "mali-g78", "-l", "1")["diagnosis"])

    def test_a_kernels_own_limit_binds_every_shape(self) -> None:
        for device in ("h100", "mali-g78", "avx2"):
            for limit in (1, 128, 256):
                advice = self.assert_mended(f"kernel's limit of {limit} ", "2^20", "-d", device,
                                            "--max-group", str(limit), "-l", "512")
                for shape in ("driver", "advice"):
                    self.assertLessEqual(advice[shape]["local"][0], limit)
        self.assertEqual(self.json("advise", "1009", "-d", "h100", "--max-group", "512")["driver"]["local"], [1])
        self.assert_refuses("--max-group", "advise", "9", "--max-group", "0")

    def test_null_with_a_required_size_gets_its_error_and_the_size_to_pass(self) -> None:
        advice = self.json("advise", "1167360", "-d", "h100", "-f", self.requiring(64))
        self.assertRegex(advice["problem"]["message"], r"is NULL.*\(-54\)\. Pass 64 ")
        self.assertIn("local[] = {64}", advice["host_code"])
        self.assertNotIn("problem", self.json("advise", "1167360", "-d", "h100", "-f", "k.cl", "-l", "64"))

    def test_rocm_runs_a_required_size_above_the_limit_that_it_reports(self) -> None:
        flags = ("2^20", "-l", "1024", "-f", self.requiring(1024), "-d")
        self.assertTrue(self.json("advise", *flags, "rx-7900-xtx")["given"]["legal"])
        for device in ("radeon-hd-5750", "apple-m1"):
            self.ndfit("advise", *flags, device, status=1)
        self.ndfit("advise", "2^20", "-l", "1024", "-d", "rx-7900-xtx", status=1)

    def test_amd_takes_no_more_than_32_bits_of_work_items(self) -> None:
        for flags in ((), ("-l", "64")):
            advice = self.json("advise", "2^32+64", "-d", "mi300x", *flags, status=1)
            self.assertIn("limit of 4,294,967,295", advice["problem"]["limit"])
            self.assertIn("-63", advice["problem"]["error"])
        for size in ("2^32+64", "2^32+15"):
            advice = self.json("advise", size, "-d", "mi300x", "--runners-up", "9", status=1)
            self.assertEqual((advice["advice"]["strategy"], advice["runners_up"]), ("plain", []))

    def test_too_many_groups_in_y_are_named_where_the_hardware_minds_them(self) -> None:
        limit = "groups in y, which exceeds the limit of 65,535"
        advice = self.assert_mended(limit, "1x65536", "-d", "h100", "-l", "1x1")
        self.assertLessEqual(advice["advice"]["groups"], 65535)
        self.assertIn(limit, " ".join(self.json("advise", "1x65536", "-d", "h100")["notes"]))
        for flags in ((), ("-l", "256x1")):
            advice = self.assert_mended(limit, "256x70000", "-d", "rx-9070-xt", *flags)
            self.assertTrue(flags or advice["advice"]["strategy"] != "plain" or "local[]" in advice["host_code"])
            self.assertIn("wrong results", advice["problem"]["message"])
        for device in ("rx-7900-xtx", "uhd-620"):
            self.assertNotIn("problem", self.json("advise", "256x70000", "-d", device, "-l", "256x1"))

    def test_no_launch_is_split_on_a_driver_that_may_drop_offsets(self) -> None:
        for platform, name in (("clvk", "Mali-G78"), ("PowerVR", "PowerVR B-Series BXM-4-64")):
            device = self.write("known", section(platform, name, "GPU", 1, 512))
            self.assertEqual(self.json("advise", "1194877", "-d", device)["advice"]["strategy"], "split")
        for device in ("videocore-iv", self.write("mac", section("Apple", "Intel(R) Iris", "GPU", 48, 256))):
            advice = self.json("advise", "1194877", "-d", device)
            self.assertEqual((advice["advice"]["strategy"], advice["guarded"]["strategy"]), ("plain", "pad"))
            self.assertIn("not known to honour global offsets", " ".join(advice["notes"]))
