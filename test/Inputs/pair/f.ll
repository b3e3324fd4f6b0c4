; The callee of k.ll. It names v99, so it needs 100 VGPRs.
define hidden void @f() {
  call void asm sideeffect "v_mov_b32 v99, 0", "~{v99}"()
  ret void
}
