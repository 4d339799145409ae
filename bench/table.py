"""The rows that a benchmark gives, and their forms as text, Markdown and a plot."""

import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Target:
    must: float
    aim: float | None = None
    is_ceiling: bool = False

    def margin(self, ratio: float, bound: float) -> float:
        """At least 1 where the ratio meets the bound."""
        return bound / ratio if self.is_ceiling else ratio / bound

    def show(self, bound: float | None) -> str:
        return "" if bound is None else f"{'≤' if self.is_ceiling else '≥'} {bound:g}"


@dataclass(frozen=True)
class Row:
    title: str
    ratio: float
    target: Target | None
    basis: str  # the two figures behind the ratio

    @property
    def verdict(self) -> str:
        target = self.target
        if not target:
            return ""
        if target.margin(self.ratio, target.must) < 1:
            return "SHORT"
        return "aim met" if target.aim and target.margin(self.ratio, target.aim) >= 1 else "met"


def figure(number: float) -> str:
    return f"{number:.0f}" if number >= 100 else f"{number:.3g}"


def duration(seconds: float) -> str:
    factor, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{figure(factor * seconds)} {unit}"


def time_row(title: str, seconds: float, over: float, target: Target | None) -> Row:
    return Row(title, seconds / over, target, f"{duration(seconds)} / {duration(over)}")


def memory_row(title: str, kilobytes: float, over: float, target: Target) -> Row:
    return Row(title, kilobytes / over, target, f"{kilobytes / 1024:.1f} MB / {over / 1024:.1f} MB")


def markdown(lines: list[list[str]]) -> str:
    """A table whose columns line up on a terminal too. The first line is its heading."""
    widths = [max(map(len, column)) for column in zip(*lines)]
    ruled = [lines[0], ["-" * width for width in widths], *lines[1:]]
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in ruled)


def ratios(rows: list[Row]) -> str:
    def line(row: Row) -> list[str]:
        bounds = [row.target.show(row.target.must), row.target.show(row.target.aim)] if row.target else ["", ""]
        return [row.title, figure(row.ratio), *bounds, row.verdict, row.basis]

    return markdown([["Work", "Ratio", "Must", "Aim", "Verdict", "From"], *map(line, rows)])


def plot(rows: list[Row], path: Path) -> None:
    """A bar for each row from its bound to its ratio, so that all that reach to the right are met."""
    bars = [(row, row.target) for row in rows if row.target]
    margins = [target.margin(row.ratio, target.must) for row, target in bars]
    aims = [target.margin(target.aim, target.must) if target.aim else float("nan") for _, target in bars]
    data = "\n".join(
        f'{i} {margin} {aim} {0x2E7D6B if margin >= 1 else 0xC0392B} "{row.title.replace("`", "")}" {figure(row.ratio)}'
        for i, ((row, _), margin, aim) in enumerate(zip(bars, margins, aims))
    )
    right = 1.6 * max(4, *margins)
    script = f"""set terminal svg size 860,{110 + 19 * len(bars)} font "sans-serif,12" noenhanced background "white"
$rows << END
{data}
END
set logscale x
set xrange [{min(0.5, min(margins) / 1.3)}:{right}]
set yrange [{len(bars) - 0.3}:-0.7]
set xtics (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200) nomirror
set ytics nomirror scale 0
set border 1
set lmargin at screen 0.44
set grid xtics linecolor "#d0d0d0"
set key above right
set xlabel "Times better than it must be; the number is the measured ratio"
set arrow from 1, graph 0 to 1, graph 1 nohead front
plot $rows using 2:1:(1):2:($1 - 0.33):($1 + 0.33):4:ytic(5) with boxxyerror fill solid linecolor rgb variable notitle, \\
     $rows using 3:1 with points pointtype 13 pointsize 0.6 linecolor "#e69f00" title "aim", \\
     $rows using ({right}):1:6 with labels right notitle
"""
    path.write_bytes(
        subprocess.run(["gnuplot", "-d"], input=script.encode(), stdout=subprocess.PIPE, check=True).stdout
    )
