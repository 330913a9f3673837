from pydm_wasm import host


@host
def setting(name: str) -> int: ...


LIMIT = 100 // setting("parts")


def limit() -> int:
    return LIMIT
