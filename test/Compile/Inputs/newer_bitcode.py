"""Copies bitcode, with LLVM 99 in place of LLVM 22 as its producer."""

import string
import sys
from pathlib import Path

CHAR6 = string.ascii_lowercase + string.ascii_uppercase + string.digits + "._"


def bits_of(text):
    return sum(CHAR6.index(c) << 6 * i for i, c in enumerate(text))


data = Path(sys.argv[1]).read_bytes()
stream = int.from_bytes(data, "little")
old, new = bits_of("LLVM22"), bits_of("LLVM99")
shift = next(s for s in range(1024) if (stream >> s) % 2**36 == old)
Path(sys.argv[2]).write_bytes((stream ^ (old ^ new) << shift).to_bytes(len(data), "little"))
