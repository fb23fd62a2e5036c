; An exception leaves a statement that is marked `unwind`, and is caught.

; RUN: %run %s -- -lstdc++

@_ZTIi = external constant ptr

define void @thrower() {
  %object = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %object, ptr @_ZTIi, ptr null)
  unreachable
}

define i32 @main(i32 %count) personality ptr @__gxx_personality_v0 {
  %kept = mul i32 %count, 7
  invoke void asm sideeffect alignstack unwind "call thrower", "~{memory}"()
      to label %returned unwind label %caught
returned:
  ret i32 1
caught:
  %pad = landingpad { ptr, i32 } catch ptr null
  %status = sub i32 %kept, 7
  ret i32 %status
}

declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)
