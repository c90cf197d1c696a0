"""For every pytest suite: the devices, Hypothesis's profiles, and builds of external functions."""

import ctypes
import ctypes.util
import os
import re
import shutil
import subprocess
import sysconfig
from functools import cache, cached_property
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The last is the device cuda with the CUB back end.
DEVICES = ("host", "sim", "cuda", "cub")

# Fixtures outlive an example on purpose: a test compiles once, and then draws many inputs.
settings.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
# For `pytest --hypothesis-profile=NAME`.
settings.register_profile("brief", settings.get_profile("quick"), max_examples=2)
settings.register_profile("long", settings.get_profile("quick"), max_examples=500)
settings.load_profile("quick")


def parse_devices(text):
    devices = text.split(",")
    for device in devices:
        if device not in DEVICES:
            raise pytest.UsageError(f"--devices: '{device}' is not one of {', '.join(DEVICES)}")
    return devices


def parse_shard(text):
    found = re.fullmatch(r"([0-9]+)/([0-9]+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise pytest.UsageError(f"--shard: '{text}' is not I/N, with I from 1 to N")
    return slice(int(found[1]) - 1, None, int(found[2]))


def pytest_addoption(parser):
    parser.addoption(
        "--devices",
        type=parse_devices,
        help="a comma-separated subset of host,sim,cuda,cub; the last two require a GPU",
    )
    parser.addoption(
        "--first-cases",
        action="store_true",
        help="only the first case of each test function on each device",
    )
    parser.addoption(
        "--shard",
        type=parse_shard,
        default=slice(None),
        metavar="I/N",
        help="only every Nth test, from the Ith",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "devices(*names): run only on these devices")
    config.addinivalue_line("markers", "huge: needs tens of GB of GPU memory")


def pytest_generate_tests(metafunc):
    if "device" in metafunc.fixturenames:
        marker = metafunc.definition.get_closest_marker("devices")
        devices = [*marker.args] if marker else [*DEVICES[:-1]]
        if "cuda" in devices:
            devices.append("cub")
        metafunc.parametrize("device", devices, indirect=True)


def device_of(item):
    return item.callspec.params["device"] if "device" in item.fixturenames else None


def first_cases(items):
    firsts = {}
    for item in items:
        firsts.setdefault((item.nodeid.partition("[")[0], device_of(item)), item)
    return list(firsts.values())


# Last, so that it chooses among what -k and -m have left.
@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    devices = (None, *(config.getoption("devices") or DEVICES))
    chosen = [item for item in items if device_of(item) in devices]
    if config.getoption("first_cases"):
        chosen = first_cases(chosen)
    chosen = chosen[config.getoption("shard")]
    config.hook.pytest_deselected(items=list(set(items) - set(chosen)))
    items[:] = chosen


@cache
def find_gpu():
    # Ask the driver itself, so that a fault in cccl_mlir cannot become a skip.
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    count = ctypes.c_int()
    failed = driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count))
    return not failed and count.value > 0


@pytest.fixture(scope="session")
def has_gpu():
    return find_gpu()


@pytest.fixture
def device(request, monkeypatch):
    """Each of "host", "sim" and "cuda", or of those in the test's `devices` marker.

    "cuda" comes twice, once with each back end.
    """
    monkeypatch.setenv("CCCL_MLIR_BACKEND", "cub" if request.param == "cub" else "native")
    if request.param in ("host", "sim"):
        return request.param
    if not find_gpu():
        if request.config.getoption("devices"):
            pytest.fail(f"--devices names {request.param}, but there is no GPU", pytrace=False)
        pytest.skip("no GPU")
    return "cuda"


@pytest.fixture
def backend(device):
    return os.environ["CCCL_MLIR_BACKEND"]


def cuda_roots():
    roots = [os.environ.get(name) for name in ("CUDA_HOME", "CUDA_PATH")]
    wheels = Path(sysconfig.get_path("platlib"), "nvidia", "cu13")
    return [*map(Path, filter(None, roots)), Path("/usr/local/cuda"), wheels]


@pytest.fixture
def toolkit():
    """The folder of a CUDA toolkit, or of NVIDIA's wheels."""
    return next(root for root in cuda_roots() if (root / "nvvm" / "libdevice").exists())


def find_nvcc():
    candidates = ["nvcc", *(root / "bin" / "nvcc" for root in cuda_roots())]
    return next(filter(None, map(shutil.which, candidates)), None)


def load_nvrtc():
    paths = (path for root in cuda_roots() for path in root.glob("lib*/libnvrtc.so.13"))
    library = next(paths, None) or ctypes.util.find_library("nvrtc")
    if not library:
        pytest.fail("building LTO-IR needs nvcc or NVRTC, and neither was found", pytrace=False)
    return ctypes.CDLL(library)


def compile_with_nvrtc(source, sm):
    nvrtc = load_nvrtc()
    program = ctypes.c_void_p()

    def fetch(what):
        size = ctypes.c_size_t()
        assert getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size)) == 0
        data = ctypes.create_string_buffer(size.value)
        assert getattr(nvrtc, f"nvrtcGet{what}")(program, data) == 0
        return data.raw

    text = source.encode()
    assert nvrtc.nvrtcCreateProgram(ctypes.byref(program), text, b"extern.cu", 0, None, None) == 0
    try:
        flags = (ctypes.c_char_p * 3)(b"-arch=compute_%d" % sm, b"-dlto", b"-rdc=true")
        status = nvrtc.nvrtcCompileProgram(program, len(flags), flags)
        assert status == 0, fetch("ProgramLog").decode()
        return fetch("LTOIR")
    finally:
        nvrtc.nvrtcDestroyProgram(ctypes.byref(program))


class ExternalCode:
    """`extern "C" __device__` functions as files, each built when it is first asked for."""

    def __init__(self, source, sm, directory):
        self.source = source
        self.sm = sm
        self.cu = directory / "extern.cu"
        self.cu.write_text(source)

    @cached_property
    def ltoir(self):
        path = self.cu.with_suffix(".ltoir")
        if nvcc := find_nvcc():
            target = f"arch=compute_{self.sm},code=lto_{self.sm}"
            command = [nvcc, "-gencode", target, "-ltoir", "-dc", self.cu, "-o", path]
            subprocess.run(command, check=True)
        else:
            path.write_bytes(compile_with_nvrtc(self.source, self.sm))
        return path

    @cached_property
    def host(self):
        path = self.cu.with_suffix(".so")
        # Without -Bsymbolic, a call from one function to another can land in the C library.
        flags = ["-O1", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-D__device__=", "-x", "c++"]
        subprocess.run([os.environ.get("CXX", "c++"), *flags, self.cu, "-o", path], check=True)
        return path

    def link(self, device):
        """What `link=` needs on a device."""
        return [self.ltoir if device == "cuda" else self.host]


@pytest.fixture(scope="session")
def ltoir(tmp_path_factory):
    """`ltoir(source, sm=75)` gives an ExternalCode. LTO-IR links for any newer GPU too."""

    @cache
    def build(source, sm=75):
        return ExternalCode(source, sm, tmp_path_factory.mktemp("extern"))

    return build
