"""Reads what LLVM's tools say about compiled code, without wavefit's help.

compiled.py kernels FILE KEY...   prints each kernel's metadata on a line
compiled.py addresses FILE        prints the LDS addresses that the code shows
"""

import re
import sys

from kernels import read_metadata, run

OWN_KEYS = {
    "num_vgpr": "vgprs",
    "num_agpr": "agprs",
    "numbered_sgpr": "sgprs",
    "private_seg_size": "frame",
}
OPTIONAL = "printf_buffer|hostcall_buffer|heap_v1|dynamic_lds_size"


def own_figures(assembly):
    """By function. Its own use is the first number of each resource symbol's value."""
    figures = {}
    pattern = rf"\.set (?:\.L)?(\S+)\.({'|'.join(OWN_KEYS)}), (?:max\()?(\d+)"
    for name, key, own in re.findall(pattern, assembly):
        figures.setdefault(name, {})[OWN_KEYS[key]] = int(own)
    return figures


def kernel_metadata(path):
    kernels = dict(read_metadata(path))
    for entry in re.split(r"^  - ", run("llvm-readelf", "--notes", path), flags=re.MULTILINE):
        hidden = re.findall(rf"\.offset: +(\d+)\s+\.size: +\d+\s+\S+ +hidden_({OPTIONAL})", entry)
        if symbol := re.search(r"\.symbol: +(\S+)\.kd", entry):
            kernels[symbol[1]]["hidden"] = f"[{', '.join(f'{kind}@{at}' for at, kind in hidden)}]"
    return kernels


def shown_addresses(path):
    """Returns (function, tag, address) for each "s_cmp_eq_u32 ADDRESS, TAG" in the code."""
    function, values, shown = None, {}, []
    for line in run("llvm-objdump", "-d", path).splitlines():
        if match := re.match(r"[0-9a-f]+ <(.*)>:", line):
            function, values = match[1], {}
        elif match := re.match(r"\s+s_movk?_[bi]32 (s\d+), (?:lit\()?(\w+)", line):
            source = match[2]
            values[match[1]] = int(source, 0) if source[0].isdigit() else values.get(source)
        elif match := re.match(r"\s+s_cmp_eq_u32 (s\d+), (\d\w*)", line):
            shown.append((function, int(match[2], 0), values.get(match[1])))
    return shown


def main(mode, path, *keys):
    if mode == "kernels":
        for name, metadata in sorted(kernel_metadata(path).items()):
            print(name + ":", *(f"{key}={metadata[key]}" for key in keys))
    else:
        for function, tag, address in sorted(shown_addresses(path)):
            print(f"{function} has variable {tag} at {address}")


if __name__ == "__main__":
    main(*sys.argv[1:])
