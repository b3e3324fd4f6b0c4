import json
import random
import struct
import subprocess
from pathlib import Path

from binaries import (
    BUNDLE_MAGIC,
    HOST,
    bundle,
    code_object,
    compressed,
    host_object,
    kernel,
    kernels,
    pad,
    tool,
    wavefit,
    write,
)

a, b, c = (code_object(f"{n}.co", kernel(n)) for n in "abc")
first, middle, last = (bundle(("gfx90a", image)) for image in (a, b, c))
tool(
    "clang-offload-bundler",
    "--type=o",
    f"--targets={HOST},hip-amdgcn-amd-amdhsa--gfx90a",
    "--input=/dev/null",
    "--input=b.co",
    "--output=zstd",
    "--compress",
)
zstd = Path("zstd").read_bytes()
OFFSET = f"{len(pad(first)):#x}"


def patch(data, offset, new):
    return data[:offset] + new + data[offset + len(new) :]


def between(damaged, message):
    write("f", pad(first) + pad(damaged) + compressed(last))
    done = wavefit("report", "--format=json", "-j1", "f", status=1, memory=1 << 30)
    assert [k["name"] for k in kernels(json.loads(done.stdout))] == ["a", "c"], message
    assert message.replace("@", OFFSET) in done.stderr, done.stderr
    assert done.stderr.count("error:") == 1, done.stderr
    assert "2 kernels in 2 code objects" in wavefit("check", "f", status=2).stdout


packed = "'f': the compressed bundle at offset @ "
between(patch(zstd, 4, b"\11"), packed + "has version 9, and wavefit reads versions 1 to 3")
between(patch(zstd, 6, b"\7"), packed + "uses the unknown compression method 7")
between(patch(zstd, 8, struct.pack("<Q", 1 << 40)), packed + "is damaged or cut short")
between(patch(zstd, 8, struct.pack("<Q", 4200)), packed + "is damaged: its size is not")
between(patch(zstd, 24, b"\1\2\3"), packed + "is damaged: its data does not match its hash")
between(patch(compressed(middle), 60, b"\xff" * 8), packed + "holds damaged data")
between(
    compressed(middle, claim=1 << 60),
    packed + f"claims to expand to {1 << 60} bytes, and the limit is 16 GiB",
)
between(compressed(middle, 2, claim=0xFFFFFFFF), "which its data does not")
between(patch(zstd, 16, struct.pack("<Q", 1 << 20)), "which its data does not")
between(compressed(b"nothing"), packed + "does not expand to a bundle")
between(compressed(compressed(middle)), "of the compressed bundle at offset @ is compressed twice")

plain = "'f': the bundle at offset @ "
entry = 32 + 24 + len(HOST)
between(patch(middle, 0, b"X"), plain + "has no valid header")
between(patch(middle, 24, struct.pack("<Q", 1 << 50)), plain + f"claims {1 << 50} entries")
between(patch(middle, entry + 8, b"\xff" * 8), "runs past the end")
between(patch(middle, entry, bytes(8)), "overlaps another")
between(bundle(("gfx90a", b"junk")), "is neither an AMDGPU code object nor bitcode")
between(bundle(("gfx90a", b[:200])), f"lies at offset {len(pad(first)) + 4096:#x}")

nested = middle
for _ in range(20):
    nested = bundle(("gfx90a", nested), alignment=1)
between(nested, "is nested more than 8 deep")
flood = write("flood", (BUNDLE_MAGIC + b"\xff" * 8) * 100000)
assert "981 more errors" in wavefit("report", flood, status=1).stderr

# Files without device code fail, and leave an earlier report alone.
tool(
    "llvm-mc",
    "-triple=x86_64-linux-gnu",
    "-filetype=obj",
    "-o",
    "hollow.o",
    text='.section .hip_fatbin,"a",@nobits\n.zero 4096\n',
)
tool("llvm-mc", "-triple=x86_64-linux-gnu", "-filetype=obj", "-o", "host.o", text="nop\n")
library = host_object("lib.o", first)
Path("folder").mkdir()
for path, message in [
    ("hollow.o", "the device code is absent: section '.hip_fatbin' has no contents"),
    ("hollow.o", "probably a split debug file"),
    ("host.o", "this file holds no AMDGPU device code"),
    ("folder", "no file in this folder holds AMDGPU device code"),
    (write("short.o", library[:5000]), "the file is damaged or cut short"),
    (write("empty", b""), "the file is empty"),
    (write("text", "hello"), "this is not a code object"),
    ("missing", "cannot read: No such file"),
]:
    write("kept", "earlier")
    assert message in wavefit("report", path, "-o", "kept", status=1).stderr, path
    assert Path("kept").read_text() == "earlier"
    assert message in wavefit("check", "a.co", path, status=2).stderr

# Random damage never crashes a reader.
tool("llvm-ar", "rc", "lib.a", "a.co.o", "lib.o")
tool("llvm-offload-binary", "-o", "binary", "--image=file=a.co.o,triple=amdgcn-amd-amdhsa")
rng = random.Random(5)
samples = [library, zstd, compressed(middle, 1), bundle(("gfx90a", a), alignment=1)]
samples += [Path(name).read_bytes() for name in ("lib.a", "binary")]
for n in range(1500):
    data = bytearray(samples[n % len(samples)])
    for _ in range(rng.randrange(1, 5)):
        at = rng.choice([rng.randrange(200), -rng.randrange(1, 200), rng.randrange(len(data))])
        data[at] = rng.choice([0, 0xFF, rng.randrange(256)])
    write(f"mutants/{n}", data[: rng.choice([None, None, rng.randrange(len(data))])])
for command, status in (["report", "--format=html"], 1), (["check"], 2):
    done = subprocess.run(["wavefit", *command, "mutants"], capture_output=True)
    assert done.returncode == status and done.stdout, done.stderr[-2000:]
