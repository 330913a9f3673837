from bisect import bisect, bisect_left, insort, insort_left

values = [1, 2, 2, 2, 5.5, 8]
print([(bisect_left(values, x), bisect(values, x)) for x in (0, 2, 5.5, 9)])
print(bisect_left(values, 2, 2), bisect(values, 8, 0, 3), bisect(values, 2, hi=None), bisect("aceg", "d"))

pairs = [("a", 1), ("b", 3)]
insort(pairs, ("c", 3), key=lambda pair: pair[1])
insort_left(pairs, ("d", 3), key=lambda pair: pair[1])
print(pairs, bisect_left(pairs, 3, key=lambda pair: pair[1]))

for attempt in (lambda: bisect(values, 1, -1), lambda: bisect(values, "x"), lambda: bisect(values, 9, 0, 99)):
    try:
        attempt()
    except (ValueError, TypeError, IndexError) as error:
        print(type(error).__name__, error)
