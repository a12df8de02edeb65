"""The results as an SVG: a bar for each ratio, on a logarithmic scale, with a mark at its target."""

import math
from collections.abc import Sequence
from html import escape

from benchmarks.contest import Outcome, figure

WIDTH, LABELS, MARGIN, LINE = 960, 440, 16, 19
INK, FAINT, GRID, MET, MISSED = "#1f2328", "#59636e", "#d8dee4", "#2f7fc1", "#d9730d"


def text(x: float, y: float, words: str, fill: str = INK, extra: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" fill="{fill}"{extra}>{escape(words)}</text>'


def box(left: float, right: float, y: float, height: float, fill: str) -> str:
    x, width = min(left, right), abs(right - left)
    return f'<rect x="{x:.1f}" y="{y - height / 2:.1f}" width="{width:.1f}" height="{height}" fill="{fill}"/>'


def chart(outcomes: Sequence[Outcome]) -> str:
    ratios = [1.0] + [x for one in outcomes for aim in one.targets for x in (one.ratio(aim), aim.factor)]
    low, high = math.log10(min(ratios) / 1.5), math.log10(max(ratios) * 3)

    def place(ratio: float) -> float:
        return LABELS + (math.log10(ratio) - low) / (high - low) * (WIDTH - LABELS - MARGIN)

    rows, top = [], 66
    y = top - LINE / 2
    for outcome in (outcome for outcome in outcomes if outcome.targets):
        y += LINE + 5
        rows.append(text(MARGIN, y, outcome.title, extra=' font-weight="bold"'))
        for target in outcome.targets:
            y += LINE
            ratio, aim, met = outcome.ratio(target), place(target.factor), outcome.meets(target)
            rows += [
                text(MARGIN + 12, y, f"{target.subject} / {outcome.rival(target)}", FAINT),
                box(place(1), place(ratio), y, 11, MET if met else MISSED),
                box(aim - 1, aim + 1, y, 17, INK),
                text(max(place(max(ratio, 1)), aim) + 6, y, f"{figure(ratio)}x{'' if met else ', missed'}"),
            ]
    bottom = y + LINE
    frame = [
        box(0, WIDTH, bottom / 2 + 4, bottom + 8, "white"),
        text(
            MARGIN, 22, "How many times as fast as each baseline", extra=' font-size="16" font-weight="bold"'
        ),
        text(MARGIN, 42, "The scale is logarithmic. A black mark is the target.", FAINT),
    ]
    for tick in (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000):
        if low <= math.log10(tick) <= high:
            x = place(tick)
            frame.append(
                box(x - 0.5, x + 0.5, (top + bottom) / 2, bottom - top, FAINT if tick == 1 else GRID)
            )
            frame.append(text(x, top - 10, f"{tick:g}x", FAINT, ' text-anchor="middle"'))
    size = f'viewBox="0 0 {WIDTH} {bottom + 8:.0f}" width="{WIDTH}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([head, *frame, *rows, "</svg>", ""])
