"""The built-in names. The linker binds them."""
