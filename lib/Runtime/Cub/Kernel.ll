; One kernel of a call. Plan.cpp fills in the names that start with a dollar sign.

define void @$kernel($arguments %arguments, $state %state)$scope {
  %arguments.copy = alloca $arguments
  %state.copy = alloca $state
  store $arguments %arguments, $arguments* %arguments.copy
  store $state %state, $state* %state.copy
  %arguments.bytes = bitcast $arguments* %arguments.copy to i8*
  %state.bytes = bitcast $state* %state.copy to i8*
  call void @$body(i32 $caller, i8* %state.bytes, i8* %arguments.bytes) alwaysinline$place
  ret void
}

!nvvm.annotations = !{!$number}
!$number = !{void ($arguments, $state)* @$kernel, !"kernel", i32 1, !"maxntidx", i32 $threads $hints}
