import csv
import io
import json
import os
import struct
import subprocess
from pathlib import Path

from binaries import (
    PADDED_KERNEL,
    bundle,
    code_object,
    compile_object,
    kernel,
    kernels,
    replace_once,
    report,
    tool,
    touch,
    wavefit,
    write,
)


def only(path, *flags):
    (k,) = kernels(report(path, *flags))
    return k


def has(found, **wanted):
    assert {key: found[key] for key in wanted} == wanted, found


# One callee names v61 and another a49: the AGPRs start at 64 if the file is unified.
SPLIT = f"""
define internal void @wide() noinline norecurse {{ {touch("v61")} ret void }}
define internal void @acc() noinline norecurse {{ {touch("a49")} ret void }}
define amdgpu_kernel void @_Z1kPf() "amdgpu-flat-work-group-size"="1,256" {{
  call void @wide()
  call void @acc()
  ret void
}}"""
for cpu in ("gfx90a", "gfx942", "gfx950"):
    code_object("split.co", SPLIT, cpu)
    k = only("split.co")
    assert "required" not in k and k["demangled"] == "k(float*)"
    has(k["declared"], vgpr_count=114, agpr_count=50, accum_offset=64, next_free_vgpr=120)
    has(k["occupancy"], waves_per_simd=4, limited_by=["vgprs"], workgroup_size=256)
(obj,) = report("split.co", "--functions")["code_objects"]
(k,) = obj["kernels"]
has(
    k["required"],
    vgpr_count=114,
    arch_vgpr_count=62,
    agpr_count=50,
    accum_offset=64,
    next_free_vgpr=114,
    sgpr_count=k["declared"]["sgpr_count"],
    uses_dynamic_stack=False,
)
has(k["chains"], arch_vgpr_count=["_Z1kPf", "wide"], agpr_count=["_Z1kPf", "acc"])
assert k["limiting_function"] == "wide"
functions = {f["name"]: f for f in obj["functions"]}
assert sorted(functions["_Z1kPf"]["calls"]) == ["acc", "wide"]
has(functions["wide"]["own"], vgpr_count=62, agpr_count=0)
assert functions["_Z1kPf"]["own"]["vgpr_count"] < 62
has(functions["_Z1kPf"]["total"], vgpr_count=114)
code_object("908.co", SPLIT, "gfx908")
has(only("908.co")["declared"], vgpr_count=62, agpr_count=50, accum_offset=None)

# gfx1100 has no AGPRs, and its SGPRs are not in the descriptor.
code_object("rdna.co", kernel("k", "s49"), "gfx1100")
has(only("rdna.co")["declared"], sgpr_count=50, agpr_count=None, accum_offset=None)

# Scratch is not spilling.
code_object("array.co", kernel("k", stack=256))
has(
    only("array.co")["declared"],
    private_segment_fixed_size=260,
    vgpr_spill_count=0,
    sgpr_spill_count=0,
)
tool("llvm-objcopy", "--remove-section=.note", "array.co.o", "bare.o")
has(only("bare.o")["declared"], private_segment_fixed_size=260, vgpr_spill_count=None)

# Occupancy follows a padded descriptor, and padding does not hide the real limit.
padded = code_object("padded.co", PADDED_KERNEL)
has(only("padded.co")["declared"], vgpr_count=0, next_free_vgpr=176)
has(only("padded.co")["occupancy"], waves_per_simd=2, limited_by=["vgprs"], is_padded=True)
code_object("lds.co", kernel("k", lds=32768), "gfx950")
has(only("lds.co")["occupancy"], waves_per_simd=4, limited_by=["lds"], is_padded=False)
has(only("lds.co", "--workgroup-size=64")["occupancy"], waves_per_simd=1, workgroup_size=64)
has(only("lds.co", "--dynamic-lds=32768")["occupancy"], waves_per_simd=2)

# What a call to unseen code asks for, and what it leaves unknown.
compile_object(
    "open.o", "declare void @f()\ndefine amdgpu_kernel void @k() { call void @f() ret void }"
)
k = only("open.o", "--functions")
assert "hidden_hostcall_buffer" in k["hidden_arguments"]
has(k["required"], vgpr_count=None, private_segment_fixed_size=None)
has(k["required_at_least"], vgpr_count=32)
code_object(
    "dynamic.co",
    "@d = external addrspace(3) global [0 x i32], align 16\n"
    "define amdgpu_kernel void @k() { store volatile i32 0, ptr addrspace(3) @d ret void }",
)
assert only("dynamic.co")["has_dynamic_lds"]

# An unassigned processor number gives raw figures, and no guess.
flags = struct.pack("<IH", 0x53F, 64)
write(
    "unknown.co", replace_once(code_object("t.co", kernel("k", "a49")), flags, b"\xee" + flags[1:])
)
(obj,) = report("unknown.co", "--functions")["code_objects"]
(k,) = obj["kernels"]
assert (
    obj["target"] == "unknown-0xee" and k["occupancy"] is None and len(k["compute_pgm_rsrc"]) == 3
)
has(k["declared"], agpr_count=50, next_free_vgpr=None)
assert "RSRC1" in wavefit("report", "unknown.co").stdout

# Filters. Code for "any" runs under either setting.
off = code_object("off.co", kernel("_Z3fooi") + kernel("bar"), "gfx90a", "-mattr=-xnack")
write("lib", bundle(("gfx90a:xnack-", off), ("gfx90a", padded)))
for flag, names in [
    ("--arch=gfx90a", ["_Z3fooi", "bar", "k"]),
    ("--arch=gfx90a:xnack+", ["k"]),
    ("--arch=gfx942", []),
    (r"--kernel=^foo\(", ["_Z3fooi"]),
    ("--kernel=Z3|^k$", ["_Z3fooi", "k"]),
]:
    assert [k["name"] for k in kernels(report("lib", flag))] == names, flag

# CSV holds what JSON does.
inputs = ["--functions", "split.co", "rdna.co", "unknown.co", "open.o"]
rows = list(csv.DictReader(io.StringIO(wavefit("report", "--format=csv", *inputs).stdout)))
assert all(None not in row and None not in row.values() for row in rows)
for row, k in zip(
    [r for r in rows if r["kind"] == "kernel"], kernels(report(*inputs)), strict=True
):
    wanted = k["declared"] | {f"required_{key}": value for key, value in k["required"].items()}
    wanted["waves_per_simd"] = (k["occupancy"] or {}).get("waves_per_simd")
    has(row, **{key: "" if v is None else json.dumps(v) for key, v in wanted.items()})
has(next(r for r in rows if r["name"] == "wide"), kind="function", own_vgpr_count="62")

# Names stay text.
NAMES = ["=cmd|\\22/c x\\22!A1", "-a,b;c", "\\1B[2Jx\\0Ay\\C2\\9B", "bad\\FF"]
code_object("names.co", "".join(kernel(name) for name in NAMES))
assert [k["name"] for k in kernels(report("names.co"))] == [
    '=cmd|"/c x"!A1',
    "-a,b;c",
    "\x1b[2Jx\ny\x9b",
    "bad\ufffd",
]
rows = csv.DictReader(io.StringIO(wavefit("report", "--format=csv", "names.co").stdout))
assert [r["name"] for r in rows] == [
    '\'=cmd|"/c x"!A1',
    "'-a,b;c",
    "\\x1b[2Jx\\x0ay\\x9b",
    "bad\ufffd",
]
write("none.json", {"kernels": [{"match": "x", "min_waves_per_simd": 9}]})
for args, status in [
    (["report", "--functions", "names.co"], 0),
    (["report", "--format=json", "names.co"], 0),
    (["why", "names.co", "\x1b[2Jx\ny\x9b"], 0),
    (["check", "names.co", "--budget=none.json"], 1),
    (["diff", "names.co", "padded.co"], 0),
]:
    text = wavefit(*args, status=status).stdout
    assert "[2Jx" in text and "\x1b" not in text and "\x9b" not in text, args

# Each substitution doubles this name, which so stays mangled.
digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
bomb = "_Z1f1AIiiE" + "".join(f"S_IS{d}_S{d}_E" for d in digits)
code_object("bomb.co", kernel(bomb))
assert only("bomb.co")["demangled"] == bomb

# IR, as text and as bitcode.
write(
    "m.ll",
    """
target triple = "amdgcn-amd-amdhsa"
@s = addrspace(3) global [64 x i32] poison
define amdgpu_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
  %v = load <4 x i32>, ptr addrspace(1) %p
  store <4 x i32> %v, ptr addrspace(3) @s
  ret void
}
!0 = !{i32 8, i32 4, i32 2}""",
)
tool("llvm-as", "m.ll", "-o", "m.bc")
for path in ("m.ll", "m.bc", write("rdc", bundle(("gfx90a", Path("m.bc").read_bytes())))):
    (module,) = report(path)["modules"]
    assert module["num_kernels"] == 1
    has(
        module["kernels"][0],
        name="k",
        thread_x=8,
        thread_y=4,
        thread_z=2,
        threads_per_block=64,
        shared_memory_bytes=256,
        local_memory_bytes=0,
        vector_load_bytes=[16],
        vector_store_bytes=[16],
    )
assert "256" in wavefit("report", "m.ll").stdout
assert "m.ll,k,k,8,4,2,64," in wavefit("report", "--format=csv", "m.ll").stdout

# The progress line appears on a terminal alone, and is erased.
assert wavefit("check", "t.co").stderr == ""
screen, terminal = os.openpty()
write("large", padded + bytes(3 << 20))
subprocess.run(["wavefit", "check", "large", "-o", "out"], stderr=terminal, check=True)
os.write(terminal, b"end\n")
shown = b""
while b"end" not in shown:
    shown += os.read(screen, 1000)
assert b"checking MiB 3/3\r\x1b[Kend" in shown, shown

# An output never replaces an input, however it is reached.
write("folder/k.co", padded)
os.symlink("folder/k.co", "link")
for args in (
    ["report", "link"],
    ["report", "folder"],
    ["why", "folder", "k"],
    ["diff", "t.co", "folder"],
):
    assert "would overwrite" in wavefit(*args, "-o", "folder/k.co", status=1).stderr
assert Path("folder/k.co").read_bytes() == padded
assert "cannot write" in wavefit("report", "t.co", "-o", "/dev/full", status=1).stderr
assert "cannot write" in wavefit("report", "t.co", "-o", "no/such", status=1).stderr
