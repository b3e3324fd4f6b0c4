"""Checks that the object which a link left in its cache is the one of `wavefit compile`.

usage: same_object.py CACHE EXPECTED.o
Sections and symbols may come in any order. Prints how many functions the cache holds.
"""

import difflib
import json
import re
import subprocess
import sys
from pathlib import Path


def run(*command):
    return subprocess.check_output(command, text=True)


def describe(path):
    code, lines = run("llvm-objdump", "-dr", path), []
    flags = ["--symbols", "--sections"]
    [elf] = json.loads(run("llvm-readobj", "--elf-output-style=JSON", *flags, path))
    for symbol in (entry["Symbol"] for entry in elf["Symbols"]):
        name, section = symbol["Name"]["Name"], symbol["Section"]["Name"]
        # The compiler's counts, which nothing reads, are absolute symbols.
        if section != "Absolute" and symbol["Type"]["Name"] != "Section":
            facts = [symbol["Binding"], symbol["Type"], symbol["Other"], symbol["Size"], section]
            # A relocation may name a local symbol, or the section that it starts.
            if symbol["Binding"]["Name"] == "Local":
                code = code.replace(f"\t{name}+", f"\t{section}+")
            if not name.startswith(".L"):
                lines.append(f"symbol {name} {facts}")
    for section in (entry["Section"] for entry in elf["Sections"]):
        facts = [section["Flags"]["Value"], section["AddressAlignment"]]
        if section["Flags"]["Value"]:
            lines.append(f"section {section['Name']['Name']} {section['Size']} {facts}")
    groups = run("llvm-readelf", "--section-groups", path)
    for group in groups.split("group section ")[1:]:
        names = re.findall(r"\[([^]]+)\] contains", group) + re.findall(r"\] +(\.\S+)", group)
        lines.append(f"group {sorted(names)}")
    significant = re.findall(r"Sym: (.*) \(", run("llvm-readobj", "--addrsig", path))
    lines += [f"significant {name}" for name in significant]
    report = json.loads(run("wavefit", "report", "--functions", "--format=json", path))
    for function in report["code_objects"][0]["functions"]:
        lines.append(f"facts {function['name']} {function['own']} {sorted(function['calls'])}")
    parts = sorted(part.strip() for part in code.split("Disassembly of section ")[1:])
    return "\n".join(parts).splitlines() + sorted(lines)


entries = list(Path(sys.argv[1]).glob("llvmcache-*"))
[actual] = [path for path in entries if path.read_bytes().startswith(b"\x7fELF")]
difference = list(difflib.unified_diff(describe(sys.argv[2]), describe(actual), lineterm=""))
if difference:
    sys.exit("\n".join(difference))
print(f"the same, with {len(entries) - 2} functions in the cache")
