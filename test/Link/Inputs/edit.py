"""Writes a copy of an object with one thing changed.

usage: edit.py descriptor IN OUT OFFSET BITS   sets bits in the first descriptor
       edit.py replace IN OUT OLD NEW          replaces bytes, written as Python escapes
       edit.py byte IN OUT OFFSET VALUE
"""

import re
import struct
import subprocess
import sys

action, source, target, first, second = sys.argv[1:]
with open(source, "rb") as file:
    data = bytearray(file.read())
if action == "descriptor":
    sections = subprocess.check_output(["llvm-readelf", "-S", source], text=True)
    at = int(re.search(r"\.rodata +PROGBITS +\w+ (\w+)", sections)[1], 16) + int(first)
    struct.pack_into("<I", data, at, struct.unpack_from("<I", data, at)[0] | int(second, 0))
elif action == "replace":
    old, new = (text.encode().decode("unicode_escape").encode("latin1") for text in (first, second))
    assert old in data and len(old) == len(new)
    data = data.replace(old, new)
else:
    data[int(first)] = int(second, 0)
with open(target, "wb") as file:
    file.write(data)
