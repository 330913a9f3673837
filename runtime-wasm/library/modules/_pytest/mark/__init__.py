from _testing.marks import Mark, MarkDecorator, MarkGenerator, ParameterSet, param  # noqa: F401
