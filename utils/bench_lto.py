#!/usr/bin/env python3
"""Builds the library of make_workload.py by full LTO and by wavefit, and compares the builds.

wavefit      clang with the plugin, one function a file, then `wavefit link`
exact        the same with `wavefit compile` generating the code
rccldev      the units with their wrappers, through wavefit-rccldev
hook         LTO's own bitcode and command, through the linker hook and its cache
global-max   RCCL's scripts: every kernel gets the maximum over all functions
lto          full LTO with eight partitions, as clang links -fgpu-rdc
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from lto_builds import WAYS, Build, Tools, describe_build
from make_workload import (
    FIRST_COPY,
    UNROLLS,
    Function,
    dispatcher,
    table_slots,
    write_workload,
)

ESTIMATED_CORES = 128
LTO_PARTITIONS = 8
SPIN_LIMIT = 0x5EED1E55  # As in workload/collectives.h.


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_bytes: int

    def __add__(self, other: "Cost") -> "Cost":
        peak = max(self.peak_bytes, other.peak_bytes)
        return Cost(self.wall + other.wall, self.cpu + other.cpu, peak)

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.cpu:.2f})"


@dataclass
class Result:
    compiling: Cost
    linking: Cost
    unit_seconds: dict[str, float]
    code_bytes: int
    kernels: list[str]
    rebuilds: dict[str, Cost] = field(default_factory=dict)


def measure(command: str, folder: Path) -> Cost:
    start = time.monotonic()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, shell=True, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            raise SystemExit(f"error: {command}\n{log.read().decode(errors='replace')[-4000:]}")
    return Cost(time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def median(costs: list[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.wall)[len(costs) // 2]


class Benchmark:
    def __init__(self, folder: Path, tools: Tools, args: argparse.Namespace) -> None:
        self.folder, self.tools, self.args = folder, tools, args
        self.functions = write_workload(folder, args.functions, args.arch, args.body_scale)
        self.edits = 0

    def describe(self, way: str) -> Build:
        return describe_build(way, self.folder, self.args.arch, self.tools, self.args.tables)

    def compile(self, build: Build) -> Cost:
        return measure(f"ninja -j{self.args.jobs} -f {build.way}/build.ninja", self.folder)

    def build_clean(self, build: Build) -> Result:
        build.write(self.folder)
        compiling = self.compile(build)
        linking = measure(build.link_command, self.folder)
        log = (self.folder / build.way / ".ninja_log").read_text().splitlines()[1:]
        seconds = {
            Path(output).stem: (int(end) - int(start)) / 1000
            for start, end, _, output, _ in (line.split("\t") for line in log)
        }
        library = self.folder / build.way / "library.hsaco"
        return Result(compiling, linking, seconds, self.code_bytes(library), self.kernels(library))

    def code_bytes(self, library: Path) -> int:
        text = subprocess.check_output(
            [self.tools.llvm_bin / "llvm-size", "-A", library], text=True
        )
        return sum(int(line.split()[1]) for line in text.splitlines() if line.startswith(".text"))

    def kernels(self, library: Path) -> list[str]:
        wavefit = self.tools.wavefit_prefix / "bin/wavefit"
        report = json.loads(subprocess.check_output([wavefit, "report", "--format=json", library]))
        rows = []
        for kernel in report["code_objects"][0]["kernels"]:
            figures = kernel["declared"]
            cells = [
                kernel["demangled"].split("(")[0],
                *(figures[key] for key in ("vgpr_count", "agpr_count", "sgpr_count")),
                f"{figures['private_segment_fixed_size']}{'+' * figures['uses_dynamic_stack']}",
                figures["group_segment_fixed_size"],
                kernel["occupancy"]["waves_per_simd"],
            ]
            rows.append(" | ".join("-" if cell is None else str(cell) for cell in cells))
        return sorted(rows)

    def rebuild(self, build: Build, function: Function) -> Cost:
        """Adds a statement to the function, which no cache has seen, and builds again."""
        is_grouped = any(source.startswith("groups/") for source in build.sources)
        name = f"groups/{function.group}" if is_grouped else f"units/{function.tag}"
        source = self.folder / f"{name}.cpp"
        original = source.read_text()
        heading = f"void {function.name}() {{\n"
        self.edits += 1
        source.write_text(original.replace(heading, f"{heading}  State.Rank = {self.edits};\n"))
        cost = self.compile(build) + measure(build.link_command, self.folder)
        source.write_text(original)
        self.compile(build)
        return cost

    def run(self, ways: list[str]) -> dict[str, Result]:
        results: dict[str, Result] = {}
        edited: dict[str, Function] = {}
        for way in ways:
            build = self.describe(way)
            result = results[way] = self.build_clean(build)
            if not edited:
                seconds = result.unit_seconds
                by_cost = sorted(
                    self.functions, key=lambda f: seconds.get(f.tag) or seconds[f.group]
                )
                edited = {"median": by_cost[len(by_cost) // 2], "costliest": by_cost[-1]}
            for label, function in edited.items():
                # LTO does the same work whichever function changes, and is too slow to repeat.
                if way == "lto" and result.rebuilds:
                    result.rebuilds[label] = result.rebuilds["median"]
                    continue
                repeats = 1 if way == "lto" else self.args.repeats
                result.rebuilds[label] = median(
                    [self.rebuild(build, function) for _ in range(repeats)]
                )
        return results

    def link_copies(self, way: str, count: int) -> Cost:
        """Links `count` functions: renamed copies of the objects, made unequal by a literal."""
        build = self.describe(way)
        folder = self.folder / f"{way}-copies"
        folder.mkdir()
        tables: dict[int, list[str | None]] = {unroll: [] for unroll in UNROLLS}
        for copy in range(-(-count // len(self.functions))):
            suffix = f"_c{copy:02x}"
            functions = self.functions[: count - copy * len(self.functions)]
            for function in functions:
                data = (self.folder / build.object_of(function.tag)).read_bytes()
                data = data.replace(
                    f"{function.tag}{FIRST_COPY}".encode(), (function.tag + suffix).encode()
                )
                data = data.replace(b"__hip_cuid_", f"__hip_cu{copy:02x}_".encode())
                for old in (SPIN_LIMIT, SPIN_LIMIT - 1):
                    data = data.replace(
                        old.to_bytes(4, "little"), (old + 2 * copy).to_bytes(4, "little")
                    )
                (folder / f"{function.tag}{suffix}.o").write_bytes(data)
            for unroll, slots in tables.items():
                slots += [
                    s and s.replace(FIRST_COPY, suffix) for s in table_slots(functions, unroll)
                ]
        (folder / "common.cpp").write_text(dispatcher(tables))
        # clang takes many minutes over a binary search of thousands of calls.
        command = build.compile_command.replace("$in", f"-DUSE_TABLES {folder.name}/common.cpp")
        measure(command.replace("$out", f"{folder.name}/common.o"), self.folder)
        objects = sorted(f"{folder.name}/{path.name}\n" for path in folder.glob("*.o"))
        (folder / "objects.rsp").write_text("".join(objects))
        link = build.link_command.replace(f"{way}/objects.rsp", f"{folder.name}/objects.rsp")
        link = link.replace(f"{way}/library", f"{folder.name}/library")
        return median([measure(link, self.folder) for _ in range(self.args.repeats)])


def estimate_on_many_cores(way: str, result: Result) -> float:
    """The critical path of a clean build: the slowest compile or a full queue, then the link."""
    times = result.unit_seconds.values()
    link = result.linking.cpu / LTO_PARTITIONS if way == "lto" else result.linking.wall
    return max(max(times), sum(times) / ESTIMATED_CORES) + link


def print_table(heading: list[str], rows: list[list[str]]) -> None:
    for cells in [heading, ["---"] * len(heading), *rows]:
        print("| " + " | ".join(cells) + " |")
    print()


def print_results(results: dict[str, Result]) -> None:
    def megabytes(size: int) -> str:
        return f"{size / 1e6:.2f} MB" if size < 2e7 else f"{size / 1e6:.0f} MB"

    print("Wall time, with CPU seconds in brackets.\n")
    print_table(
        ["Way", "Clean", "Link", "Rebuild, median", "Rebuild, costliest", "Link memory", "Code"],
        [
            [way, str(r.compiling + r.linking), str(r.linking), *map(str, r.rebuilds.values())]
            + [megabytes(r.linking.peak_bytes), megabytes(r.code_bytes)]
            for way, r in results.items()
        ],
    )
    if lto := results.get("lto"):
        print_table(
            ["Against LTO", "Clean", "Rebuild, median", "Rebuild, costliest", "Memory", "Code"],
            [
                [way, f"{(lto.compiling + lto.linking).wall / (r.compiling + r.linking).wall:.2f}x"]
                + [f"{lto.rebuilds[k].wall / cost.wall:.1f}x" for k, cost in r.rebuilds.items()]
                + [f"{r.linking.peak_bytes / lto.linking.peak_bytes:.0%}"]
                + [f"{r.code_bytes / lto.code_bytes - 1:+.1%}"]
                for way, r in results.items()
                if r is not lto
            ],
        )
    print_table(
        ["Kernel", "VGPRs", "AGPRs", "SGPRs", "Scratch", "LDS", "Waves", "Way"],
        sorted(
            ([row, way] for way, r in results.items() for row in r.kernels),
            key=lambda cells: cells[0].split()[0],
        ),
    )
    print_table(
        ["Way", "Median compile", "Slowest compile", f"Clean on {ESTIMATED_CORES} cores, estimate"],
        [
            [way, f"{statistics.median(r.unit_seconds.values()):.2f} s"]
            + [f"{max(r.unit_seconds.values()):.2f} s", f"{estimate_on_many_cores(way, r):.1f} s"]
            for way, r in results.items()
            if way != "hook"
        ],
    )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--functions", type=int, default=70)
    parser.add_argument("--arch", default="gfx942")
    parser.add_argument("--body-scale", type=int, default=1, help="multiplies every unroll")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=["wavefit", "global-max", "lto"])
    parser.add_argument("--tables", action="store_true", help="dispatch through tables in all ways")
    parser.add_argument("--link-functions", type=int, help="also time a link of this many")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=5, help="of each rebuild but LTO's")
    parser.add_argument("--prefix", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--llvm-bin", type=Path, default=Path("/usr/lib/llvm-22/bin"))
    parser.add_argument("--keep", type=Path, help="a new folder to build in, which is then kept")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    ways = [way for way in WAYS if way in args.ways]
    if args.keep and args.keep.exists():
        raise SystemExit(f"error: {args.keep} exists; a clean build needs a new folder")
    with tempfile.TemporaryDirectory() as scratch:
        tools = Tools(args.prefix.resolve(), args.llvm_bin.resolve())
        benchmark = Benchmark((args.keep or Path(scratch)).resolve(), tools, args)
        print(f"{args.functions} functions for {args.arch}, {args.jobs} jobs.")
        print_results(benchmark.run(ways))
        for way in ways:
            if args.link_functions and way in ("wavefit", "exact"):
                cost = benchmark.link_copies(way, args.link_functions)
                print(
                    f"Link of {args.link_functions}, {way}: {cost}, {cost.peak_bytes / 1e6:.0f} MB"
                )


if __name__ == "__main__":
    main()
