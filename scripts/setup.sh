# The set-up that the other scripts source. Each step does only what is missing.
# shellcheck shell=bash

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
build=$root/build
preset=
venv=$root/.venv

say() { echo "==> $*"; }

fail() {
  echo "error: $*" >&2
  exit 1
}

has_command() { type -P "$1" >/dev/null; }

is_debian() { grep -qsx 'ID=debian' /etc/os-release; }

# install_packages PACKAGE[:COMMAND]...
# A package that is wanted for a command is missing only if the command is.
install_packages() {
  local entry missing=() sudo=()
  for entry; do
    if [[ $entry == *:* ]] && has_command "${entry#*:}"; then
      continue
    elif [[ $(dpkg-query -Wf '${db:Status-Status}' "${entry%:*}" 2>/dev/null) != installed* ]]; then
      missing+=("${entry%:*}")
    fi
  done
  ((${#missing[@]})) || return 0

  is_debian || fail "install this system's equivalents of Debian's ${missing[*]}"
  if ((EUID != 0)); then
    has_command sudo || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
    sudo=(sudo)
  fi
  say "Installing Debian's ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_toolchain() {
  if is_debian; then
    local packages=(ccache:ccache clang-22:clang++-22 cmake:cmake lld-22 ninja-build:ninja
      libboost-context-dev libgmock-dev libgtest-dev libzstd-dev zlib1g-dev)
    [[ -n ${MLIR_DIR:-} ]] || packages+=(libmlir-22-dev llvm-22-dev llvm-22-tools mlir-22-tools)
    install_packages "${packages[@]}"
  elif ! has_command cmake || ! has_command ninja ||
    [[ -z ${MLIR_DIR:-} && ! -d /usr/lib/llvm-22/lib/cmake/mlir ]]; then
    fail "packages are installed automatically only on Debian. On this system, install
  MLIR 22 with LLVM's static libraries, lit and FileCheck
  a C++20 compiler (clang 22 is the tested one), CMake 3.25 or later, and Ninja
  static Boost.Context, GoogleTest with GoogleMock, zlib and zstd, with their headers
  Python 3.11 or later, with venv and its headers
and set MLIR_DIR to the folder that holds MLIRConfig.cmake."
  fi
  if has_command clang++-22; then
    export CC=${CC:-clang-22} CXX=${CXX:-clang++-22}
  fi
}

can_build_modules() {
  "$1" 2>/dev/null - <<'PYTHON'
import ensurepip, os, sys, sysconfig
has_headers = os.path.exists(sysconfig.get_path("include") + "/Python.h")
sys.exit(sys.version_info < (3, 11) or not has_headers)
PYTHON
}

# install_requirements VENV FILE
install_requirements() {
  local installed=$1/installed-${2##*/}
  cmp -s "$2" "$installed" && return
  say "Installing $2 into ${1#"$root"/}"
  "$1/bin/python" -m pip install --quiet --disable-pip-version-check -r "$2"
  cp "$2" "$installed"
}

create_venv() {
  local python=${PYTHON:-python3}
  if [[ -z ${PYTHON:-} ]] && is_debian && ! can_build_modules "$python"; then
    install_packages python3-dev python3-venv
    python=/usr/bin/python3
  fi
  can_build_modules "$python" ||
    fail "$python is not Python 3.11 or later with venv and headers; set PYTHON to one that is"
  say "Creating .venv with $("$python" --version)"
  "$python" -m venv "$venv"
}

site_packages() { "$venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("platlib"))'; }

set_up_python() {
  [[ -x $venv/bin/pip ]] || create_venv
  install_requirements "$venv" scripts/requirements.txt
  echo "$root/build/python" >"$(site_packages)/cccl-mlir-build.pth"
}

is_cuda_13() {
  grep -qs '^#define CUDA_VERSION 13[0-9][0-9][0-9]' "$1/include/cuda.h" &&
    [[ -f $1/include/nvJitLink.h && -f $1/include/nvrtc.h && -d $1/include/nvtx3 &&
      -d $1/nvvm/libdevice ]]
}

# Sets cuda_root.
set_up_cuda() {
  cuda_root=${CCCL_MLIR_CUDA_ROOT:-}
  [[ -n $cuda_root ]] && return
  for cuda_root in "${CUDA_HOME:-}" "${CUDA_PATH:-}" /usr/local/cuda-13 /usr/local/cuda /opt/cuda; do
    is_cuda_13 "$cuda_root" && return
  done
  say "There is no CUDA 13 toolkit, so NVIDIA's wheels will stand in"
  install_requirements "$venv" scripts/requirements-cuda.txt
  cuda_root=$(site_packages)/nvidia/cu13
}

# Makes set_up_and_build use the preset `sanitize`.
use_sanitizers() {
  preset=sanitize
  build=$root/build-sanitize
  if is_debian; then
    install_packages libclang-rt-22-dev llvm-22
  fi
}

# set_up_and_build TARGET...
set_up_and_build() {
  install_toolchain
  set_up_python
  set_up_cuda

  say "Configuring ${build##*/}/ with the CUDA of $cuda_root"
  local options=(-DCCCL_MLIR_BUILD_PYTHON=ON -DCCCL_MLIR_BUILD_TESTS=ON -DCMAKE_INSTALL_LIBDIR=lib
    "-DCCCL_MLIR_CUDA_ROOT=$cuda_root" "-DCCCL_MLIR_CCCL_ROOT=$(site_packages)/nvidia/cu13"
    "-DPython_EXECUTABLE=$venv/bin/python")
  [[ -z ${MLIR_DIR:-} ]] || options+=("-DMLIR_DIR=$MLIR_DIR" -ULLVM_DIR)
  [[ -z $preset ]] || options+=("--preset=$preset")
  cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING "${options[@]}"

  say "Building; the first time takes some minutes"
  cmake --build "$build" --parallel "$(nproc)" --target "$@"
}
