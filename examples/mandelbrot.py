"""These floats become raw f64s: see `lowered`."""


def escape_time(cx, cy, limit):
    x = y = 0.0
    for step in range(limit):
        if x * x + y * y > 4.0:
            return step
        x, y = x * x - y * y + cx, 2.0 * x * y + cy
    return limit


SHADES = " .:-=+*#%@"
for row in range(11):
    line = ""
    for column in range(48):
        time = escape_time(column / 17 - 2.1, row / 5 - 1, 1000)
        line += SHADES[min(time // 3, 9)]
    print(line.rstrip())
