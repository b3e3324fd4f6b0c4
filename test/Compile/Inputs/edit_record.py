"""Usage: edit_record.py IN OUT OFFSET VALUE. Sets one byte of the first record section."""

import sys
from pathlib import Path

from records import Elf

elf = Elf(sys.argv[1])
data = bytearray(elf.data)
data[elf.sections[elf.named(".wavefit")[0]][4] + int(sys.argv[3])] = int(sys.argv[4])
Path(sys.argv[2]).write_bytes(data)
