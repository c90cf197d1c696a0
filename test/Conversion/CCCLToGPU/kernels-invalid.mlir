// RUN: cccl-opt %s --cccl-normalize --convert-cccl-to-gpu --verify-diagnostics

func.func @nested() {
  cccl.for_each shape(2)
    operator (%i: index) {
      // expected-error @below {{is inside another algorithm; run 'cccl-separate-device-code' first}}
      cccl.for_each shape(3) operator (%j: index) { cccl.yield }
      cccl.yield
    }
  return
}
