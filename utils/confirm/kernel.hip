#include "program.h"

extern "C"
    __attribute__((global, amdgpu_flat_work_group_size(1, GroupSize))) void
    confirm(unsigned *Output, unsigned Rounds) {
  // The callee's LDS must not land on this.
  static SHARED volatile unsigned Kept[GroupSize];
  unsigned Local = __builtin_amdgcn_workitem_id_x();
  unsigned Global = __builtin_amdgcn_workgroup_id_x() * GroupSize + Local;
  Kept[Local] = Global;
  unsigned Mirrored = mirror(scramble(Global, Rounds));
  Output[Global] = Mirrored ^ Kept[Local];
}
