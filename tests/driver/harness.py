"""Runs benchdnn-lite in a temporary folder.

TFOLD_DRIVER is the program's path, and TFOLD_TEST_ENGINE its engine: cpu, gpu[:N] or ocl[:N].
"""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

DRIVER = os.path.abspath(shutil.which(os.environ.get("TFOLD_DRIVER", "benchdnn-lite")) or "missing")
ENGINE = os.environ.get("TFOLD_TEST_ENGINE", "cpu")
SKIPPED = 77


class DriverTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_driver(self, words, status=0, environment=None):
        done = subprocess.run(
            [DRIVER, f"--engine={ENGINE}", *words.split()],
            cwd=self.folder,
            env={**os.environ, **(environment or {})},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, f"{words}\n{done.stdout}{done.stderr}")
        return done

    def assert_all_pass(self, words, count, environment=None):
        lines = self.run_driver(words, environment=environment).stdout.splitlines()
        self.assertEqual(lines[-1], f"tests:{count} passed:{count} skipped:0 failed:0")
        return lines[:-1]

    def assert_wrong_call(self, words, cause):
        self.assertIn(cause, self.run_driver(words, status=2).stderr)


def main():
    engines = subprocess.check_output([DRIVER, "--list-engines"], text=True).splitlines()
    if not any(line.startswith(ENGINE) for line in engines):
        print(f"there is no engine {ENGINE}", file=sys.stderr)
        sys.exit(1 if os.environ.get("CI") == "true" else SKIPPED)
    unittest.main()
