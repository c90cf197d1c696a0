"""Where cccl-run's outputs go, and what happens to files when it fails."""

import io
import os
import resource

import numpy as np
import pytest
from tool_programs import copy, identity, tensor

VECTOR = identity(tensor("f32"))
TWO = identity("i32", tensor("i8"))

# The outputs are the result, %b and %c.
MIXED = """
func.func @f(%a: memref<i32>, %b: memref<i32>, %c: memref<i32>) -> i32 {
  %one = memref.load %a[] : memref<i32>
  %two = arith.addi %one, %one : i32
  %three = arith.addi %two, %one : i32
  memref.store %two, %b[] : memref<i32>
  memref.store %three, %c[] : memref<i32>
  return %one : i32
}"""
MIXED_INPUTS = ["--input=1", "--input=0", "--input=0"]


@pytest.fixture
def precious(tmp_path):
    """An existing output, which the test must leave as it was, with no file beside it."""
    path = tmp_path / "kept" / "y.npy"
    path.parent.mkdir()
    path.write_bytes(b"precious")
    yield path
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == b"precious"


def test_results_come_before_written_arguments(cccl_run):
    assert cccl_run(MIXED, *MIXED_INPUTS) == "i32=1\ni32=2\ni32=3\n"


def test_flags_apply_in_order(cccl_run, tmp_path):
    assert cccl_run(MIXED, *MIXED_INPUTS, "--output=", "--output=@y.npy", "--output=-") == "i32=3\n"
    assert np.load(tmp_path / "y.npy") == 2


def test_outputs_with_no_flag_are_printed(cccl_run):
    assert cccl_run(MIXED, *MIXED_INPUTS, "--output=") == "i32=2\ni32=3\n"


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        (["-", "-", "-"], "@f has 1 result and 2 written arguments, but found 4 --output"),
        (["z.npy"], "expected @FILE, - or nothing after --output=, but found 'z.npy'"),
        (["@"], "the path of an output file is empty"),
        (["@kept/../kept/y.npy"], "two outputs go to"),
        (["@missing/z.npy"], "cannot write 'missing/z.npy': No such file"),
        (["@kept"], "cannot write 'kept': Is a directory"),
    ],
)
def test_a_bad_output_is_found_before_running(cccl_run, precious, outputs, message):
    flags = [f"--output={output}" for output in [f"@{precious}", *outputs]]
    error = cccl_run.fail(MIXED, *MIXED_INPUTS, *flags)
    assert message in error
    assert "running" not in error


def test_a_failed_call_changes_no_file(cccl_run, precious):
    error = cccl_run.fail(copy("f32"), "--input=2xf32", "--input=3xf32", f"--output=@{precious}")
    assert "running" in error


def test_a_failed_write_changes_no_file(cccl_run, precious):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))

    flags = ["--input=1", "--input=2000000xi8", f"--output=@{precious}", "--output=@kept/big.npy"]
    error = cccl_run.fail(TWO, *flags, preexec_fn=limit_file_size)
    assert "cannot write 'kept/big.npy': File too large" in error


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write any file")
def test_a_protected_file_is_kept(cccl_run, precious):
    precious.chmod(0o444)
    assert "Permission denied" in cccl_run.fail(VECTOR, "--input=1xf32", f"--output=@{precious}")


def test_a_failed_print_is_an_error(cccl_run, tmp_path):
    (tmp_path / "log").touch()
    with (tmp_path / "log").open("rb") as read_only:
        error = cccl_run.fail(VECTOR, "--input=1xf32", stdout=read_only)
    assert "cannot write to standard output" in error


def test_an_output_may_be_an_input(cccl_run, tmp_path):
    x = np.arange(100_000, dtype=">f4")
    np.save(tmp_path / "x.npy", x)
    cccl_run(VECTOR, "--input=@x.npy", "--output=@x.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "x.npy"), x.astype("=f4"), strict=True)


def test_permissions_are_kept(cccl_run, tmp_path):
    (tmp_path / "y.npy").touch()
    (tmp_path / "y.npy").chmod(0o640)
    cccl_run(VECTOR, "--input=1xf32", "--output=@y.npy")
    assert (tmp_path / "y.npy").stat().st_mode & 0o777 == 0o640


def test_a_link_is_written_through(cccl_run, tmp_path):
    (tmp_path / "link.npy").symlink_to("y.npy")
    for value in ("created", "replaced"):
        cccl_run(VECTOR, f"--input=1xf32={len(value)}", "--output=@link.npy")
        assert np.load(tmp_path / "y.npy") == len(value)
    assert (tmp_path / "link.npy").is_symlink()


def test_a_named_pipe_is_not_replaced(cccl_run, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        cccl_run(VECTOR, "--input=1xf32=5", "--output=@pipe")
        assert np.load(io.BytesIO(pipe.read())) == 5


def test_files_on_standard_streams(cccl_run):
    first = cccl_run.start(VECTOR, "--input=2xf32=1,2", "--output=@-")
    assert cccl_run(VECTOR, "--input=@-", input=first.stdout) == "2xf32=1 2\n"


def test_awkward_paths(cccl_run, tmp_path):
    folder = tmp_path / "données, 100% (a=b)"
    folder.mkdir()
    np.save(folder / "é x.npy", np.float32([1, 2]))
    cccl_run(VECTOR, f"--input=@{folder}/é x.npy", f"--output=@{folder}/{'y' * 251}.npy")
    assert np.load(folder / f"{'y' * 251}.npy").tolist() == [1, 2]


def test_a_file_may_follow_its_flag_after_a_space(cccl_run, tmp_path):
    np.save(tmp_path / "x.npy", np.int8([1, 2]))
    flags = ["--input", "-3", "--input", "@x.npy", "--output", "-", "--output", "@x.npy"]
    assert cccl_run(TWO, *flags) == "i32=-3\n"
    assert "expected an option before '@x.npy'" in cccl_run.fail(VECTOR, "@x.npy")
