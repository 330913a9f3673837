import ping

seen = [ping.early, hasattr(ping, "late")]
try:
    from ping import late
except ImportError:
    seen.append("circular")


def ask():
    return ping.late
