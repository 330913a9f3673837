"""Draws each engine's mean speed as bars, in SVG."""

from .programs import ENGINES, OURS, Result, mean_speed

WIDTH, LABELS, LONGEST_BAR, ROW = 640, 190, 390, 24
STYLE = "text { font: 13px system-ui, sans-serif; fill: #1c2030 } .title { font-weight: 600 }"


def draw(groups: dict[str, list[Result]]) -> str:
    engines = [*ENGINES, "CPython"]
    scale = LONGEST_BAR / max(mean_speed(results, engine) for results in groups.values() for engine in engines)
    shapes, top = [], 8
    for title, results in groups.items():
        shapes.append(f'<text class="title" x="12" y="{top + 16}">{title}: speed, where CPython 3.14 is 1</text>')
        for speed, engine in sorted(((mean_speed(results, engine), engine) for engine in engines), reverse=True):
            top += ROW
            label, colour = (f"pydm-wasm on {engine}", "#5646d6") if engine in OURS else (engine, "#929aae")
            shapes += [
                f'<text x="{LABELS - 8}" y="{top + 16}" text-anchor="end">{label}</text>',
                f'<rect x="{LABELS}" y="{top + 3}" width="{speed * scale:.0f}" height="17" fill="{colour}"/>',
                f'<text x="{LABELS + speed * scale + 6:.0f}" y="{top + 16}">{speed:.1f}</text>',
            ]
        top += ROW + 12
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{top}" viewBox="0 0 {WIDTH} {top}">'
    ground = '<rect width="100%" height="100%" rx="6" fill="#fff"/>'
    return "\n".join([head, f"<style>{STYLE}</style>", ground, *shapes, "</svg>\n"])
