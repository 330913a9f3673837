from _testing.approximate import ApproxBase, approx  # noqa: F401
