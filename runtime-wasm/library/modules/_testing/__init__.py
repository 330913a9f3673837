"""The inside of `pytest`, and the half of `pydm-wasm test` that runs in the module.

The compiler's `front::testing` imports the costly parts for the files that name them, and they register themselves.
"""
