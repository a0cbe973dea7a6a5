"""The driver refuses what is past its limits at once, within a small cap on memory."""

import resource
import struct

from harness import DriverTest, main

MEMORY_CAP = 256 << 20
CPU_SECONDS = 10


class Limits(DriverTest):
    def write(self, name, contents):
        (self.folder / name).write_bytes(contents)

    def write_npy(self, header, length=None):
        size = struct.pack("<I", len(header) if length is None else length)
        self.write("a.npy", b"\x93NUMPY\x02\x00" + size + header)

    def test_rank(self):
        ones = "x".join("1" * 12)
        self.assert_all_pass(f"{ones}:{ones}", 1)
        self.assert_wrong_call(f"1x{ones}:1x{ones}", "more than 12 axes")

    def test_post_op_count(self):
        chain = "--attr-post-ops=" + "+".join(["relu"] * 8)
        self.assert_all_pass(f"{chain} 4:1", 1)
        self.assert_wrong_call(f"{chain}+relu 4:1", "limit of 8")

    def test_batch_nesting(self):
        self.write("0", b"4:1")
        for depth in range(1, 33):
            self.write(str(depth), b"--batch=%d" % (depth - 1))
        self.assert_all_pass("--batch=31", 1)
        self.assert_wrong_call("--batch=32", "limit of 32")

    def test_batches_that_multiply(self):
        self.write("0", b"4:1")
        for depth in range(1, 30):
            self.write(str(depth), b"--batch=%d " % (depth - 1) * 10)
        self.assert_wrong_call("--batch=29", "the batch files exceed the limit")

    def test_batch_size(self):
        self.write("large", b" " * (17 << 20))
        self.assert_wrong_call("--batch=large", "limit of 16777216 bytes")
        self.assert_wrong_call("--batch=/dev/zero", "binary")

    def test_problem_count(self):
        items = ",".join(["1"] * 1001)
        self.assert_wrong_call(f"--p={items} --eps={items} --seed={items} 4:1", "limit of 1000000")
        self.assert_wrong_call("--reduction --sweep=18446744073709551615", "limit of 1000000")

    def test_npy_header(self):
        self.write_npy(b"{}", length=2**32 - 1)
        self.assert_wrong_call("--src=a.npy", "limit of 65535")
        self.write_npy(b"{'descr': '<f4', 'fortran_order': False, 'shape': (1099511627776,)}")
        self.assert_wrong_call("--src=a.npy", "truncated")

    def test_tensor_above_the_cap_fails_alone(self):
        done = self.run_driver("1000000000:1 4:1", status=1)
        self.assertIn("no room", done.stderr)
        self.assertIn("tests:2 passed:1", done.stdout)


if __name__ == "__main__":
    # The driver inherits both.
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    main()
