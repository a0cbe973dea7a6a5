"""The comparison with other libraries, with NumPy as the peer."""

import csv
import subprocess
import sys
from pathlib import Path

import harness

SCRIPT = Path(__file__).parents[2] / "benchdnn-lite" / "compare.py"
PROBLEMS = ["--reduction", '64x64:64x1_n"rows"', "--alg=max", "64x64:1x64"]


class Comparison(harness.DriverTest):
    def compare(self, stem, source):
        stem = self.folder / stem
        command = [sys.executable, "-B", SCRIPT, f"--driver={harness.DRIVER}", f"--out={stem}"]
        subprocess.run([*command, source, *PROBLEMS], check=True, capture_output=True)
        return list(csv.DictReader(stem.with_suffix(".csv").read_text().splitlines()))

    def test_each_problem_gets_its_peer_live_and_from_a_record(self):
        live = self.compare("live", "--peers=numpy")
        again = self.compare("again", f"--peer-times={self.folder / 'live.csv'}")
        self.assertEqual(live[0]["name"], "rows")
        self.assertIn("--alg=max", live[1]["name"])
        self.assertTrue(all(float(row["numpy"]) > 0 for row in live))
        self.assertEqual(
            [(row["name"], row["numpy"]) for row in again],
            [(row["name"], row["numpy"]) for row in live],
        )


if __name__ == "__main__":
    harness.main()
