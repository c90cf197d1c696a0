// RUN: cccl-opt %s --gpu-module-to-binary=format=offloading | %{python} %S/Inputs/object.py \
// RUN:   | FileCheck %s

// RUN: sed 's/<sm = 9[0]>/<sm = 75>/' %s | cccl-opt --gpu-module-to-binary=format=offloading \
// RUN:   | %{python} %S/Inputs/object.py | FileCheck %s --check-prefix=TURING

// libNVVM accepts that text, and the default format is the LTO-IR that it makes.
// RUN: cccl-opt %s --gpu-module-to-binary | FileCheck %s --check-prefix=LTO
// LTO: gpu.binary @kernels [#gpu.object<#cccl.nvvm_target<sm = 90>, bin = "\EDCN\7F

// CHECK: target triple = "nvptx64-nvidia-cuda"
// CHECK: target datalayout =
gpu.module @kernels [#cccl.nvvm_target<sm = 90>] {
  // Only kernels and external functions keep their names.
  // CHECK: @[[$SHARED:__cccl_[0-9]+]] = internal addrspace(3) global [8 x i32] undef, align 16
  llvm.mlir.global internal @shared() {addr_space = 3 : i32, alignment = 16} : !llvm.array<8 x i32>
  // CHECK: = internal addrspace(0) constant [3 x i8] c"a\0A\00"
  llvm.mlir.global internal constant @text("a\0A\00")
  // CHECK: declare void @"my_operator"(i8*)
  llvm.func @my_operator(!llvm.ptr)

  // CHECK-LABEL: define void @"memory"(i8 addrspace(1)* %v0, i64 %v1)
  // CHECK: getelementptr float, float addrspace(1)* %{{.+}}, i64 %v1
  // CHECK: load <4 x i32>, <4 x i32> addrspace(1)* %{{.+}}, align 16
  // CHECK: bitcast ([8 x i32] addrspace(3)* @[[$SHARED]] to i8 addrspace(3)*)
  // CHECK: store volatile <4 x i32>
  // CHECK: alloca double, i64 1
  // CHECK: call void @"my_operator"(i8* %
  llvm.func @memory(%base: !llvm.ptr<1>, %i: i64)
      attributes {nvvm.kernel, nvvm.maxntid = array<i32: 64, 1, 1>, nvvm.minctasm = 2 : i32} {
    %address = llvm.getelementptr inbounds %base[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
    %words = llvm.load %address {alignment = 16} : !llvm.ptr<1> -> vector<4xi32>
    %shared = llvm.mlir.addressof @shared : !llvm.ptr<3>
    llvm.store volatile %words, %shared : vector<4xi32>, !llvm.ptr<3>
    %one = llvm.mlir.constant(1 : i64) : i64
    %slot = llvm.alloca %one x f64 : (i64) -> !llvm.ptr
    llvm.call @my_operator(%slot) : (!llvm.ptr) -> ()
    llvm.return
  }

  // libNVVM ignores orderings, so those accesses are inline PTX.
  // CHECK-LABEL: define void @"atomics"
  // CHECK: asm sideeffect "ld.acquire.gpu.global.u64 $0, [$1];", "=l,l,~{memory}"
  // CHECK: asm sideeffect "st.relaxed.gpu.global.u64 [$1], $0;"
  // CHECK: asm sideeffect "atom.acq_rel.gpu.global.add.u32 $0, [$1], $2;"
  // CHECK: asm sideeffect "atom.relaxed.gpu.add.f32 $0, [$1], $2;"
  // CHECK: atomicrmw xor i32* {{.+}} monotonic
  // CHECK: cmpxchg i32* {{.+}} monotonic monotonic
  // CHECK: call { i8, i1 } @cccl.cmpxchg.i8
  llvm.func @atomics(%global: !llvm.ptr<1>, %any: !llvm.ptr, %n: i32, %x: f32, %byte: i8)
      attributes {nvvm.kernel} {
    %0 = llvm.load %global atomic acquire {alignment = 8} : !llvm.ptr<1> -> i64
    llvm.store %0, %global atomic monotonic {alignment = 8} : i64, !llvm.ptr<1>
    %1 = llvm.atomicrmw add %global, %n acq_rel : !llvm.ptr<1>, i32
    %2 = llvm.atomicrmw fadd %any, %x monotonic : !llvm.ptr, f32
    %3 = llvm.atomicrmw _xor %any, %n monotonic : !llvm.ptr, i32
    %4 = llvm.cmpxchg %any, %n, %n monotonic monotonic : !llvm.ptr, i32
    %5 = llvm.cmpxchg %any, %byte, %byte monotonic monotonic : !llvm.ptr, i8
    llvm.return
  }

  // CHECK-LABEL: define void @"newer_than_llvm_7"(float %v0, i32 %v1)
  // CHECK: fsub float -0.0, %v0
  // CHECK: select i1 true, i32 %v1, i32 %v1
  // CHECK: icmp sgt i32 %v1, undef
  // CHECK: call float asm "max.NaN.f32 $0, $1, $2;"
  // TURING: call float @llvm.nvvm.fmax.f(
  // TURING: fcmp uno float
  // CHECK: call i16 @cccl.f32.to.bf16(float %v0)
  // CHECK: call i32 @llvm.ctlz.i32(i32 %v1, i1 false)
  llvm.func @newer_than_llvm_7(%x: f32, %n: i32) attributes {nvvm.kernel} {
    %0 = llvm.fneg %x : f32
    %1 = llvm.freeze %n : i32
    %poison = llvm.mlir.poison : i32
    %2 = llvm.intr.smax(%n, %poison) : (i32, i32) -> i32
    %3 = llvm.intr.maximum(%x, %0) : (f32, f32) -> f32
    %4 = llvm.fptrunc %x : f32 to bf16
    %5 = "llvm.intr.ctlz"(%n) <{is_zero_poison = false}> : (i32) -> i32
    llvm.return
  }

  // CHECK-LABEL: define void @"constants_keep_their_bits"
  // CHECK: store float bitcast (i32 2139095041 to float)
  // CHECK: store double 0x8000000000000000
  // CHECK: store i16 15360
  // CHECK: store <2 x i32> <i32 1, i32 -1>
  llvm.func @constants_keep_their_bits(%out: !llvm.ptr) attributes {nvvm.kernel} {
    %signalling = llvm.mlir.constant(0x7F800001 : f32) : f32
    llvm.store %signalling, %out : f32, !llvm.ptr
    %zero = llvm.mlir.constant(-0.0 : f64) : f64
    llvm.store %zero, %out : f64, !llvm.ptr
    %half = llvm.mlir.constant(1.0 : f16) : f16
    llvm.store %half, %out : f16, !llvm.ptr
    %lanes = llvm.mlir.constant(dense<[1, -1]> : vector<2xi32>) : vector<2xi32>
    llvm.store %lanes, %out : vector<2xi32>, !llvm.ptr
    llvm.return
  }

  // CHECK-LABEL: define void @"loop"
  // CHECK: [[ENTRY:.+]]:
  // CHECK: %[[FIRST:.+]] = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  // CHECK: br label %[[BODY:.+]]
  // CHECK: [[BODY]]:
  // CHECK: phi i32
  // CHECK-DAG: [ %[[FIRST]], %[[ENTRY]] ]
  // CHECK-DAG: , %[[BODY]] ]
  // CHECK: call void @llvm.nvvm.barrier0()
  // CHECK: call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 %v0, i32 2,
  // CHECK: switch i32 %{{.+}}, label %[[BODY]] [ i32 -3, label %
  llvm.func @loop(%n: i32) attributes {nvvm.kernel} {
    %first = nvvm.read.ptx.sreg.tid.x : i32
    llvm.br ^body(%first : i32)
  ^body(%i: i32):
    nvvm.barrier0
    %next = nvvm.shfl.sync down %n, %i, %n, %n : i32 -> i32
    llvm.switch %next : i32, ^body(%next : i32) [-3: ^exit]
  ^exit:
    llvm.return
  }

  // CHECK-LABEL: declare i32 @llvm.ctlz.i32(i32, i1)
  // CHECK: !{void (i8 addrspace(1)*, i64)* @"memory", !"kernel", i32 1, !"maxntidx", i32 64, {{.+}} !"minctasm", i32 2}
  // CHECK: @llvm.used = appending global [5 x i8*]
  // CHECK: !nvvmir.version
}
