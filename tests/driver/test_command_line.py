"""The driver's options, batch files, output and exit status."""

import csv

import harness


class Problems(harness.DriverTest):
    def listed(self, words):
        """The problems' lines, without the words that only spell out a default."""
        defaults = {"--reset", "--reduction", "--alg=sum", "--sdt=f32", "--ddt=f32"}
        lines = self.run_driver(f"--mode=L {words}").stdout.splitlines()[:-1]
        return [" ".join(word for word in line.split() if word not in defaults) for line in lines]

    def test_lists_multiply(self):
        self.assertCountEqual(
            self.listed("--reduction --alg=,MAX --sdt=f16,s8 4:1"),
            [f"{alg}--sdt={sdt} 4:1" for alg in ("", "--alg=max ") for sdt in ("f16", "s8")],
        )

    def test_options_persist_until_reset(self):
        self.assertEqual(
            self.listed("--reduction --alg=max 2:1 3:1 --alg= 4:1 --alg=min --reset 5:1"),
            ["--alg=max 2:1", "--alg=max 3:1", "4:1", "5:1"],
        )

    def test_selection(self):
        problems = '1:1 2:1_n"wanted" 3:1 4:1 5:1'
        self.assertEqual(self.listed(f"--reduction --shard=1/2 {problems}"), ["1:1", "3:1", "5:1"])
        self.assertEqual(self.listed(f"--reduction --match=^want {problems}"), ['2:1_n"wanted"'])

    def test_batch_files_nest_and_tolerate_editors(self):
        (self.folder / "lists").mkdir()
        outer = "\ufeff# comment\r\n--alg=max,\\\r\nmin\t--batch=inner # more\r\n"
        (self.folder / "lists/outer").write_bytes(outer.encode())
        (self.folder / "lists/inner").write_text("8:1")
        listed = self.listed("--reduction --batch=lists/outer")
        self.assertEqual(listed, ["--alg=max 8:1", "--alg=min 8:1"])

    def test_listed_sweeps_replay(self):
        for primitive in ("reduction", "scatter"):
            lines = self.run_driver(f"--mode=L --{primitive} --sweep=200 --wide").stdout
            (self.folder / "sweep").write_text(lines[: lines.rindex("tests:")])
            self.assertEqual(self.run_driver("--mode=L --batch=sweep").stdout, lines)

    def test_post_op_spellings(self):
        spellings = ["linear:2:1", "eltwise_linear:0.25", "add:f32:per_oc", "binary_mul:f32:2:axb"]
        words = f"--reduction --allow-enum-tags-only=0 --attr-post-ops={'+'.join(spellings)}"
        self.assert_all_pass(f"{words} 2x3x4:2x3x1", 1)


class Passes(harness.DriverTest):
    def test_each_part_is_checked(self):
        words = "--alg=min+max+mean,argmax+variance+sum+logsumexp --data=exact,special"
        self.assert_all_pass(f"--reduction {words} --stag=abx,aBx16b 9x700:9x1 700x9:1x9", 16)

    def test_listed_passes_replay(self):
        lines = self.run_driver("--mode=L --alg=ARGMAX+mean --ddt=f16 8x16:8x1").stdout
        self.assertIn("--alg=argmax+mean --sdt=f32 --ddt=f16 8x16:8x1", lines)
        (self.folder / "pass").write_text(lines[: lines.rindex("tests:")])
        self.assertEqual(self.run_driver("--mode=L --batch=pass").stdout, lines)

    def test_bytes_count_the_source_once(self):
        self.assert_all_pass("--mode=P --csv=t.csv --alg=argmin+max --ddt=f16 8x16:8x1", 1)
        with (self.folder / "t.csv").open() as file:
            self.assertEqual(int(next(csv.DictReader(file))["bytes"]), 8 * (16 * 4 + 8 + 2))

    def test_wrong_passes_are_named(self):
        self.assert_wrong_call("--alg=min+max+sum+mul+mean 8:1", "at most 4")
        self.assert_wrong_call("--alg=min+ 8:1", "--alg=min+")
        self.assert_wrong_call("--alg=min+max 8:9:9", "does not apply to a scatter")


class Output(harness.DriverTest):
    def test_plan_names_the_strategy(self):
        lines = self.assert_all_pass("--scatter --plan 8x4:9x1:9x4", 1)
        strategy = lines[-1].split()[1].strip("()")
        self.assertTrue(any(line.startswith(f"{strategy}: scratchpad") for line in lines), lines)
        forced = self.assert_all_pass(f"--scatter --impl={strategy} 8x4:9x1:9x4", 1)
        replay = f"--scatter --alg=sum --dt=f32 --impl={strategy} 8x4:9x1:9x4"
        self.assertEqual(forced, [f"1:PASSED ({strategy}) {replay}"])

    def test_csv_has_a_row_for_each_problem(self):
        self.assert_all_pass('--reduction --mode=CP --csv=t.csv 8x16:8x1_n"rows" 8:1', 2)
        with (self.folder / "t.csv").open() as file:
            header, *rows = csv.reader(file)
        self.assertEqual(header, ["name", "impl", "bytes", "us", "floor_us"])
        unnamed = "--reduction --alg=sum --sdt=f32 --ddt=f32 8:1"
        self.assertEqual([(row[0], row[2]) for row in rows], [("rows", "544"), (unnamed, "36")])
        self.assertTrue(all(float(figure) > 0 for row in rows for figure in row[3:]))

    def test_cpu_engine_needs_no_opencl_driver(self):
        no_driver = {"OCL_ICD_VENDORS": str(self.folder), "OCL_ICD_FILENAMES": ""}
        engines = self.run_driver("--list-engines", environment=no_driver).stdout
        self.assertEqual([line.split()[0] for line in engines.splitlines()], ["cpu:0"])
        self.assert_all_pass("--engine=cpu 8x16:8x1 8:9:9", 2, environment=no_driver)
        refused = self.run_driver("--engine=ocl 8:1", status=2, environment=no_driver)
        self.assertIn("no OpenCL device 0", refused.stderr)


class WrongCalls(harness.DriverTest):
    def test_message_names_the_word(self):
        for word in ("--colour=red", "--alg=median", "--sdt=f8", "--mode=X", "8xx2:1", "--shard=3"):
            self.assert_wrong_call(f"--reduction {word} 8:1", word)
        self.assert_wrong_call("--reduction 8x16:8x2", "8x16:8x2")
        self.assert_wrong_call("--reduction --engine=gpu:999 8:1", "gpu:999")
        self.assert_wrong_call("--reduction --impl=magic 8:1", "magic")
        self.assert_wrong_call("--reduction", "no problem to run")

    def test_message_names_file_and_line(self):
        (self.folder / "list").write_text("8:1\n\n--alg=median 8:1\n")
        refused = self.run_driver("--reduction --batch=list", status=2)
        self.assertIn("list:3: --alg=median", refused.stderr)
        self.assertEqual(refused.stdout, "")

    def test_batch_file_may_not_include_itself(self):
        (self.folder / "loop").write_text("--batch=loop")
        self.assert_wrong_call("--reduction --batch=loop", "limit of 32")


if __name__ == "__main__":
    harness.main()
