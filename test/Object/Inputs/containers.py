import os
from pathlib import Path

from binaries import (
    HOST,
    bundle,
    code_object,
    compile_object,
    compressed,
    host_object,
    kernel,
    kernels,
    pad,
    report,
    tool,
    wavefit,
    write,
)

a = code_object("a.co", kernel("k", "v9"))
b = code_object("b.co", kernel("k", "v19"), "gfx1100")
c = code_object("c.co", kernel("k", "v29"))
A, B, C = ("gfx90a", 10), ("gfx1100", 20), ("gfx90a", 30)


def expect(path, wanted, sources=None, *flags):
    objects = report(path, *flags)["code_objects"]
    found = [(o["target"], k["declared"]["vgpr_count"]) for o in objects for k in o["kernels"]]
    assert found == wanted, (path, found)
    assert sources in (None, [o["source"] for o in objects]), [o["source"] for o in objects]


expect(write("dump.o", a), [A], ["dump.o"])
expect("a.co.o", [A])

# The bundler's own output, plain and compressed.
targets = f"--targets={HOST},hipv4-amdgcn-amd-amdhsa--gfx90a,hipv4-amdgcn-amd-amdhsa--gfx1100"
inputs = ["--type=o", targets, "--input=/dev/null", "--input=a.co", "--input=b.co"]
tool("clang-offload-bundler", *inputs, "--output=plain")
tool("clang-offload-bundler", *inputs, "--output=packed", "--compress")
expect("plain", [A, B], ["plain#0", "plain#1"])
expect("packed", [A, B], ["packed#0", "packed#1"])
assert kernels(report("packed", "--functions")) == kernels(report("plain", "--functions"))

# Each header version with each method. Version 1 does not state where it ends.
plain, packed = Path("plain").read_bytes(), Path("packed").read_bytes()
assert packed[:8] == b"CCOB\3\0\1\0"
last = bundle(("gfx90a", c))
for version in (1, 2, 3):
    for frame in (None, packed[32:]):
        one = compressed(plain, version, zstd=frame)
        expect(write("one", one), [A, B])
        expect(write("three", one + one + last), [A, B, A, B, C])

# A host library, where equal names stay apart and a filter keeps the numbers.
host_object("host.o", pad(packed) + pad(last) + plain + b"\0")
tool("ld.lld", "-shared", "host.o", "-o", "lib.so")
tool("ld.lld", "host.o", "-e", "0", "-o", "program")
for path in ("host.o", "lib.so", "program"):
    expect(path, [A, B, C, A, B], [f"{path}#{n}" for n in range(5)])
expect("lib.so", [B, B], ["lib.so#1", "lib.so#4"], "--arch=gfx1100")

# A magic inside a bundle's data starts nothing.
expect(write("magic", bundle(("gfx90a", a + b"CCOB\3\0\1\0" + last))), [A])

# Offload binaries, and the sections of a bundled object.
images = [
    f"--image=file={f},triple=amdgcn-amd-amdhsa,arch={t},kind=hip"
    for f, t in (("a.co.o", "gfx90a"), ("b.co.o", "gfx1100"))
]
tool("llvm-offload-binary", "-o", "binaries", *images)
expect("binaries", [A, B])
host_object("new.o", Path("binaries").read_bytes(), ".llvm.offloading")
expect("new.o", [A, B])
tool("llvm-mc", "-triple=x86_64-linux-gnu", "-filetype=obj", "-o", "empty.o", text="")
tool("clang-offload-bundler", *inputs[:2], "--input=empty.o", *inputs[3:], "--output=rdc.o")
expect("rdc.o", [A, B])

# What clang itself embeds, with either offload driver, and for Windows.
write(
    "k.hip",
    """
extern "C" int hipLaunchByPtr(const void *), hipSetupArgument(void *, long, long);
__attribute__((global)) void k() { asm volatile("v_mov_b32 v9, 0" ::: "v9"); }
""",
)
for flags in (["--offload-compress"], ["--offload-new-driver"], ["--target=x86_64-windows-msvc"]):
    tool(
        "clang",
        "-c",
        "-nogpulib",
        "-nogpuinc",
        "-O1",
        "--offload-arch=gfx90a",
        "-fno-hip-new-launch-api",
        *flags,
        "k.hip",
        "-o",
        "hip.o",
    )
    expect("hip.o", [A], ["hip.o#0"])

# Arrays in a program's data, among strings that only look like headers.
noise = b"\x7fELF junk __CLANG_OFFLOAD_BUNDLE__ CCOB "
host_object("arrays.o", noise + a + noise + packed + c, ".rodata")
expect("arrays.o", [A, A, B, C])

# Archives, thin or not, with members that hold no device code.
write("notes.txt", "text")
tool("llvm-as", "-o", "lto.o", text='target triple = "x86_64-linux-gnu"')
for flags, name in (("rc", "lib.a"), ("rcT", "thin.a")):
    tool("llvm-ar", flags, name, "c.co.o", "notes.txt", "lto.o", "empty.o", "new.o")
    expect(name, [C, A, B], [f"{name}(c.co.o)", f"{name}(new.o)#0", f"{name}(new.o)#1"])

# A folder like Triton's cache. Links lead neither round in circles nor to repeats.
write("cache/y/k.hsaco", b)
write("cache/x/k.hsaco", a)
write("cache/x/k.llir", kernel("k"))
write("cache/x/k.json", {"shared": 0})
os.symlink("..", "cache/x/up")
os.symlink("x/k.hsaco", "cache/again")
expect("cache", [A, B], ["cache/x/k.hsaco", "cache/y/k.hsaco"])

# Code for another vendor is passed over, but not in silence.
write("mixed", bundle(("hip-spirv64-amd-amdhsa--amdgcnspirv", b"\3\2#\7"), ("gfx90a", a)))
expect("mixed", [A])
assert "'mixed#0': this is code for 'hip-spirv64" in wavefit("report", "mixed").stderr

# More parts than one batch takes, with any number of threads.
small = compile_object("small.o", kernel("k", "v9"))
write("many", compressed(bundle(("gfx90a", small), alignment=1)) * 2100 + last)
expect("many", [A] * 2100 + [C], [f"many#{n}" for n in range(2101)])
for command in (["report", "--format=csv"], ["report"], ["check", "--verbose"]):
    assert len({wavefit(*command, "many", f"-j{n}").stdout for n in (1, 2, 7)}) == 1
