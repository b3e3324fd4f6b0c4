"""Compares exact records with the figures that llc prints for the same module."""

import sys

from compiled import own_figures
from kernels import run
from records import read_records


def main(plugin, source, output, *processors):
    compared = 0
    for processor in processors:
        prepared = f"{output}.{processor}.bc"
        cpu = f"-mcpu={processor}"
        run("opt", "-load-pass-plugin", plugin, "-passes=wavefit", cpu, source, "-o", prepared)
        for level in ["-O0", "-O3"]:
            run("wavefit", "compile", level, prepared, "-o", output)
            records = {record["name"]: record for record in read_records(output)}
            for name, figures in own_figures(run("llc", level, cpu, prepared, "-o", "-")).items():
                for key, own in figures.items():
                    if records[name][key] != own:
                        print(processor, level, f"llc {key}={own}, record", records[name])
                    compared += 1
    print(f"compared {compared} figures")


main(*sys.argv[1:])
