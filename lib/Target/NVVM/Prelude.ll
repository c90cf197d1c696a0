; What LLVM 7 lacks, for the code that the function printer prints. An f16 or a
; bf16 is an i16 here, since link-time optimization has lost stores of `half`.

declare { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
declare i32 @llvm.nvvm.vote.ballot.sync(i32, i1)
declare void @llvm.nvvm.barrier0()
declare void @llvm.nvvm.bar.warp.sync(i32)

define internal float @cccl.f16.to.f32(i16 %x) alwaysinline {
  %y = call float asm "cvt.f32.f16 $0, $1;", "=f,h"(i16 %x)
  ret float %y
}

define internal double @cccl.f16.to.f64(i16 %x) alwaysinline {
  %y = call double asm "cvt.f64.f16 $0, $1;", "=d,h"(i16 %x)
  ret double %y
}

define internal i16 @cccl.f32.to.f16(float %x) alwaysinline {
  %y = call i16 asm "cvt.rn.f16.f32 $0, $1;", "=h,f"(float %x)
  ret i16 %y
}

define internal i16 @cccl.f64.to.f16(double %x) alwaysinline {
  %y = call i16 asm "cvt.rn.f16.f64 $0, $1;", "=h,d"(double %x)
  ret i16 %y
}

define internal float @cccl.bf16.to.f32(i16 %x) alwaysinline {
  %wide = zext i16 %x to i32
  %bits = shl i32 %wide, 16
  %y = bitcast i32 %bits to float
  ret float %y
}

define internal double @cccl.bf16.to.f64(i16 %x) alwaysinline {
  %single = call float @cccl.bf16.to.f32(i16 %x)
  %y = fpext float %single to double
  ret double %y
}

; In integers, because sm_75 has no instruction for it.
define internal i16 @cccl.f32.to.bf16(float %x) alwaysinline {
  %bits = bitcast float %x to i32
  %kept = lshr i32 %bits, 16
  %odd = and i32 %kept, 1
  %half = add i32 %odd, 32767
  %sum = add i32 %bits, %half
  %rounded = lshr i32 %sum, 16
  %quiet = or i32 %kept, 64
  %nan = fcmp uno float %x, %x
  %wide = select i1 %nan, i32 %quiet, i32 %rounded
  %y = trunc i32 %wide to i16
  ret i16 %y
}

; Rounding to odd on the way makes two roundings act as one.
define internal i16 @cccl.f64.to.bf16(double %x) alwaysinline {
  %cut = call float asm "cvt.rz.f32.f64 $0, $1;", "=f,d"(double %x)
  %back = fpext float %cut to double
  %inexact = fcmp one double %back, %x
  %sticky = zext i1 %inexact to i32
  %bits = bitcast float %cut to i32
  %oddBits = or i32 %bits, %sticky
  %odd = bitcast i32 %oddBits to float
  %y = call i16 @cccl.f32.to.bf16(float %odd)
  ret i16 %y
}

define internal float @cccl.trunc.f32(float %x) alwaysinline {
  %y = call float asm "cvt.rzi.f32.f32 $0, $1;", "=f,f"(float %x)
  ret float %y
}

define internal double @cccl.trunc.f64(double %x) alwaysinline {
  %y = call double asm "cvt.rzi.f64.f64 $0, $1;", "=d,d"(double %x)
  ret double %y
}

; Correctly rounded, like `sqrt.rn`, but with no branch, so that the roots of a
; thread's items overlap. One Newton step does that from 2^-101, and what is
; less is scaled by 2^64 first.
define internal float @cccl.sqrt.f32(float %x) alwaysinline {
  %tiny = fcmp olt float %x, 0x39A0000000000000
  %raised = fmul float %x, 0x43F0000000000000
  %square = select i1 %tiny, float %raised, float %x
  %root = call float asm "{ .reg .f32 y, g, r; rsqrt.approx.ftz.f32 y, $1; mul.rn.f32 g, $1, y; mul.rn.f32 y, y, 0f3F000000; neg.f32 r, g; fma.rn.f32 r, r, g, $1; fma.rn.f32 $0, r, y, g; }", "=f,f"(float %square)
  %lowered = fmul float %root, 0x3DF0000000000000
  %scaled = select i1 %tiny, float %lowered, float %root
  %zero = fcmp oeq float %x, 0.0
  %infinite = fcmp oeq float %x, 0x7FF0000000000000
  %same = or i1 %zero, %infinite
  %y = select i1 %same, float %x, float %scaled
  ret float %y
}

define internal { i16, i1 } @cccl.cmpxchg.i16(i8* %p, i16 %old, i16 %new) alwaysinline {
  %found = call i16 asm sideeffect "atom.cas.b16 $0, [$1], $2, $3;", "=h,l,h,h,~{memory}"(i8* %p, i16 %old, i16 %new)
  %swapped = icmp eq i16 %found, %old
  %first = insertvalue { i16, i1 } undef, i16 %found, 0
  %both = insertvalue { i16, i1 } %first, i1 %swapped, 1
  ret { i16, i1 } %both
}

; Swaps the pair of bytes that holds %p. It fails when the other byte changes
; too, which a retry loop does not mind.
define internal { i8, i1 } @cccl.cmpxchg.i8(i8* %p, i8 %old, i8 %new) alwaysinline {
  %address = ptrtoint i8* %p to i64
  %odd = and i64 %address, 1
  %back = sub i64 0, %odd
  %pair = getelementptr i8, i8* %p, i64 %back
  %odd16 = trunc i64 %odd to i16
  %shift = shl i16 %odd16, 3
  %typed = bitcast i8* %pair to i16*
  %seen = load volatile i16, i16* %typed, align 2
  %mask = shl i16 255, %shift
  %others = xor i16 %mask, -1
  %rest = and i16 %seen, %others
  %oldWide = zext i8 %old to i16
  %oldPart = shl i16 %oldWide, %shift
  %oldPair = or i16 %rest, %oldPart
  %newWide = zext i8 %new to i16
  %newPart = shl i16 %newWide, %shift
  %newPair = or i16 %rest, %newPart
  %outcome = call { i16, i1 } @cccl.cmpxchg.i16(i8* %pair, i16 %oldPair, i16 %newPair)
  %foundPair = extractvalue { i16, i1 } %outcome, 0
  %swapped = extractvalue { i16, i1 } %outcome, 1
  %foundWide = lshr i16 %foundPair, %shift
  %found = trunc i16 %foundWide to i8
  %first = insertvalue { i8, i1 } undef, i8 %found, 0
  %both = insertvalue { i8, i1 } %first, i1 %swapped, 1
  ret { i8, i1 } %both
}
