"""The lit suite. Run it, or a part, through the build tree: `lit -v build/test/Dialect`."""

import os
import shlex
import sys

import lit.formats

if not hasattr(config, "cccl_tools_dir"):
    lit_config.fatal("name the tests through the build tree, as in `lit build/test/Dialect`")

config.name = "cccl-mlir"
config.test_format = lit.formats.ShTest()
config.test_source_root = os.path.dirname(__file__)
config.suffixes = [".mlir", ".test"]
config.excludes = [
    "0.1",
    "CAPI",
    "Fuzz",
    "Inputs",
    "Runtime",
    "benchmarks",
    "embedding",
    "execution",
    "python",
    "tools",
]

preload = []
if config.sanitizer_runtime:
    config.available_features.add("sanitizers")
    config.cmake_options.append(
        "-DCMAKE_EXE_LINKER_FLAGS=" + shlex.join(config.sanitizer_link_options)
    )
    preload = ["env", f"LD_PRELOAD={config.sanitizer_runtime}"]

config.substitutions += [
    # Goes before a program that is not ours, but loads one of our libraries.
    ("%{preload}", shlex.join(preload)),
    ("%{python}", shlex.quote(sys.executable)),
    ("%{build}", shlex.quote(config.cccl_build_dir)),
    ("%{cmake}", shlex.quote(config.cmake)),
    ("%{cmake-options}", shlex.join(config.cmake_options)),
    ("%{mlir-include}", shlex.quote(config.mlir_include_dir)),
    ("%{root}", shlex.quote(config.cccl_source_dir)),
]

plugin = os.path.join(config.cccl_lib_dir, "libcccl-mlir-plugin.so")
config.substitutions.append(("%{plugin}", shlex.quote(plugin)))
if os.path.exists(os.path.join(config.llvm_tools_dir, "../lib/libMLIR.so")):
    config.available_features.add("shared-mlir")

config.environment["PATH"] = os.pathsep.join(
    [config.cccl_tools_dir, config.llvm_tools_dir, config.environment["PATH"]]
)
# A variable must not carry over from one CHECK-LABEL to the next.
config.environment["FILECHECK_OPTS"] = "--enable-var-scope " + os.getenv("FILECHECK_OPTS", "")
for name in ("CCCL_MLIR_CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
