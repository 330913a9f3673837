from _testing.marks import Mark, MarkDecorator, MarkGenerator, ParameterSet  # noqa: F401
