"""The variables that the host grants."""

from pydmrtl.codecs import decode_utf8
from pydmrtl.primitives.files import environment_read, environment_size
from pydmrtl.primitives.text import buffer_new, buffer_read

# WASI has no working folder, so a host can name one in this variable.
WORKING_FOLDER = "PYDM_WASM_CWD="


def granted_variables() -> list[str]:
    """Each as `NAME=VALUE`."""
    size = environment_size()
    if size <= 0:
        return []
    store = buffer_new(size)
    used = environment_read(store)
    return decode_utf8(buffer_read(store, 0, used - 1), "surrogateescape").split("\0") if used > 0 else []
