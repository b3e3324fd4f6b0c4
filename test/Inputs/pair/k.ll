; A kernel that calls a function of another object.
declare hidden void @f()

define amdgpu_kernel void @k() {
  call void @f()
  ret void
}
