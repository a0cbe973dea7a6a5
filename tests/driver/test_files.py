"""Files that NumPy saves go through the driver, and the results match NumPy's."""

import harness
import numpy as np

RANDOM = np.random.default_rng(0)
FLOATS = RANDOM.standard_normal((6, 5, 37)).astype(np.float32)
INTEGERS = RANDOM.integers(0, 100, (7, 33))
TYPES = ["f8", "f4", "f2", "i8", "i4", "i2", "i1", "u8", "u4", "u2", "u1", "?"]


def bf16_bits(floats):
    return (np.asarray(floats, np.float32).view(np.uint32) >> 16).astype(np.uint16)


class FileTest(harness.DriverTest):
    def setUp(self):
        super().setUp()
        self.jobs = []

    def save(self, name, array, version=None):
        with (self.folder / name).open("wb") as file:
            np.lib.format.write_array(file, np.asarray(array), version=version)

    def add(self, options, expected, tolerance=0.0, version=None, **files):
        number = len(self.jobs)
        for role, array in files.items():
            self.save(f"{role}{number}.npy", array, version)
            options += f" --{role}={role}{number}.npy"
        self.jobs.append((f"--reset {options} --out=out{number}.npy", expected, tolerance))

    def compare(self):
        self.assert_all_pass(" ".join(job[0] for job in self.jobs), len(self.jobs))
        for number, (words, expected, tolerance) in enumerate(self.jobs):
            with self.subTest(words):
                result = np.load(self.folder / f"out{number}.npy")
                self.assertEqual((result.dtype, result.shape), (expected.dtype, expected.shape))
                if tolerance:
                    np.testing.assert_allclose(result, expected, rtol=tolerance, atol=tolerance)
                else:
                    np.testing.assert_array_equal(result, expected)


class Reductions(FileTest):
    def test_float_algorithms(self):
        wide = FLOATS.astype(np.float64)
        functions = {
            "sum": np.sum,
            "variance": np.var,
            "norm_lp_sum --p=2": np.linalg.norm,
            "logsumexp": np.logaddexp.reduce,
        }
        for alg, function in functions.items():
            expected = function(wide, axis=(0, 2), keepdims=True).astype(np.float32)
            self.add(f"--reduction --alg={alg} --axes=0,-1", expected, 1e-5, src=FLOATS)
        self.add("--reduction --alg=argmax --axes=1", FLOATS.argmax(1)[:, None], src=FLOATS)
        self.add("--reduction --alg=any", np.ones((1, 1, 1), bool), src=FLOATS)
        self.compare()

    def test_every_type_is_kept(self):
        for code in TYPES:
            array = INTEGERS.astype(code)
            self.add("--reduction --alg=min --axes=1", array.min(1, keepdims=True), src=array)
        self.compare()

    def test_integer_results_widen(self):
        narrow = INTEGERS.astype(np.int8)
        self.add("--reduction", narrow.sum(dtype=np.int64, keepdims=True), src=narrow)
        mean = narrow.mean(keepdims=True).astype(np.float32)
        self.add("--reduction --alg=mean", mean, 1e-6, src=narrow)
        self.compare()

    def test_every_form_of_file(self):
        words, expected = "--reduction --alg=max --axes=1", FLOATS.max(1, keepdims=True)
        self.add(words, expected, src=np.asfortranarray(FLOATS))
        self.add(words, expected, src=FLOATS.astype(">f4"))
        self.add(words, expected, version=(2, 0), src=FLOATS)
        self.add(words, expected, version=(3, 0), src=FLOATS)
        self.add("--reduction", np.array(2.5, np.float32), src=np.float32(2.5))
        empty = np.zeros((3, 0), np.float32)
        self.add("--reduction --axes=1", np.zeros((3, 1), np.float32), src=empty)
        self.add("--reduction --axes=0", np.zeros((1, 0), np.float32), src=empty)
        self.compare()

    def test_bf16_travels_as_two_bytes(self):
        bits = bf16_bits([1.5, -2, 8])
        for array in (bits, bits.view("V2")):
            self.add("--reduction --sdt=bf16", bf16_bits([7.5]), src=array)
        self.compare()

    def test_preview_stands_in_for_a_file(self):
        self.save("x.npy", np.array([[1, 2], [3, 4]], np.float32))
        lines = self.assert_all_pass("--reduction --src=x.npy --axes=1", 1)
        self.assertIn("dst: f32 [2x1] 3 7", lines)


class Scatters(FileTest):
    def test_rows(self):
        src, updates = FLOATS[0], FLOATS.reshape(-1, 37)
        rows = RANDOM.integers(-5, 5, 30)
        for alg, function in {"sum": np.add, "max": np.maximum}.items():
            expected = src.copy()
            function.at(expected, rows, updates)
            files = {"src": src, "indices": rows[:, None], "updates": updates}
            self.add(f"--scatter --alg={alg}", expected, 1e-5, **files)
        self.compare()

    def test_bincount(self):
        bins = INTEGERS.ravel().astype(np.uint8)
        weights = np.arange(bins.size, dtype=np.int32)
        expected = np.bincount(bins, weights, minlength=100).astype(np.int32)
        files = {"src": np.ones(100, np.int32), "indices": bins, "updates": weights}
        self.add("--scatter --init=zero", expected, **files)
        self.compare()

    def test_tuples(self):
        tuples, expected = np.array([[0, 4], [5, 1], [-1, -1]], np.int32), FLOATS.copy()
        expected[tuples[:, 0], tuples[:, 1]] = FLOATS[1, :3]
        files = {"src": FLOATS, "indices": tuples, "updates": FLOATS[1, :3]}
        self.add("--scatter --kind=nd --alg=update", expected, **files)
        self.compare()

    def test_bad_index_saves_nothing(self):
        self.add("--scatter", None, src=np.zeros(4), indices=[1, 9], updates=np.ones(2))
        self.assertIn("index 9 at position 1", self.run_driver(self.jobs[0][0], status=1).stderr)
        self.assertFalse(list(self.folder.glob("out*")))


class BadFiles(FileTest):
    def assert_refused(self, cause, options=""):
        (self.folder / "out.npy").write_text("earlier")
        self.assert_wrong_call(f"--reduction --src=bad.npy {options} --out=out.npy", cause)
        self.assertEqual((self.folder / "out.npy").read_text(), "earlier")

    def test_unsupported_arrays(self):
        arrays = {
            "pickled": np.array([{}], object),
            "'<c8' is not supported": np.zeros(2, np.complex64),
            "structured": np.zeros(2, "f4,i4"),
            "rank is above the limit of 12": np.zeros((1,) * 13),
            "--sdt=bf16": np.zeros(2, "V2"),
        }
        for cause, array in arrays.items():
            self.save("bad.npy", array)
            self.assert_refused(cause)

    def test_damaged_files(self):
        self.assert_refused("cannot open bad.npy")
        self.save("bad.npy", FLOATS)
        self.assert_refused("rank 3", "--axes=3")
        whole = (self.folder / "bad.npy").read_bytes()
        damaged = {
            "truncated within its header": whole[:40],
            "bytes of data": whole[:-1],
            "magic string": b"1,2,3\n4,5,6\n7,8,9\n",
            "format version 9": whole[:6] + b"\x09" + whole[7:],
        }
        for cause, contents in damaged.items():
            (self.folder / "bad.npy").write_bytes(contents)
            self.assert_refused(cause)


if __name__ == "__main__":
    harness.main()
