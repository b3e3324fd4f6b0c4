"""Compares exact records with the figures that llc prints for the same module."""

import re
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "Inputs"))
from records import read_records

KEYS = {
    "num_vgpr": "vgprs",
    "num_agpr": "agprs",
    "numbered_sgpr": "sgprs",
    "private_seg_size": "frame",
}


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def main(plugin, source, output, *processors):
    compared = 0
    for processor in processors:
        prepared = f"{output}.{processor}.bc"
        cpu = f"-mcpu={processor}"
        run("opt", "-load-pass-plugin", plugin, "-passes=wavefit", cpu, source, "-o", prepared)
        for level in ["-O0", "-O3"]:
            run("wavefit", "compile", level, prepared, "-o", output)
            records = {record["name"]: record for record in read_records(output)}
            assembly = run("llc", level, cpu, prepared, "-o", "-")
            # A function's own use is the first number of the expression.
            pattern = rf"\.set (?:\.L)?(\S+)\.({'|'.join(KEYS)}), (?:max\()?(\d+)"
            for name, key, own in re.findall(pattern, assembly):
                recorded = records[name][KEYS[key]]
                if recorded != int(own):
                    print(f"{processor} {level} {name}.{key}: llc {own}, record {recorded}")
                compared += 1
    print(f"compared {compared} figures")


main(*sys.argv[1:])
