import time

start = time.perf_counter()
time.sleep(0.01)
print(time.perf_counter() - start >= 0.009, time.time() > 1e9, type(time.monotonic_ns()).__name__)
for length in (-1, "1"):
    try:
        time.sleep(length)
    except (ValueError, TypeError) as error:
        print(error)
