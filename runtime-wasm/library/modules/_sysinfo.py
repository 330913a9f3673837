"""The records of `sys`, which it imports when they are first used."""

from _structseq import record_class  # type: ignore[import-not-found]


def _record(name: str, **fields: object) -> object:
    return record_class("sys", name, "sys." + name, tuple(fields))(tuple(fields.values()))


version_info = _record("version_info", major=3, minor=14, micro=0, releaselevel="final", serial=0)

float_info = _record(
    "float_info",
    max=1.7976931348623157e308,
    max_exp=1024,
    max_10_exp=308,
    min=2.2250738585072014e-308,
    min_exp=-1021,
    min_10_exp=-307,
    dig=15,
    mant_dig=53,
    epsilon=2.220446049250313e-16,
    radix=2,
    rounds=1,
)

hash_info = _record(
    "hash_info",
    width=64,
    modulus=0x1FFF_FFFF_FFFF_FFFF,
    inf=314159,
    nan=0,
    imag=1000003,
    algorithm="fnv",
    hash_bits=32,
    seed_bits=0,
    cutoff=0,
)

int_info = _record(
    "int_info", bits_per_digit=30, sizeof_digit=4, default_max_str_digits=4300, str_digits_check_threshold=640
)


class _Implementation:
    """Stands for a `SimpleNamespace`, since every program would pay to load `types`."""

    name = "pydm-wasm"
    cache_tag = None
    version = version_info
    hexversion = 0x030E00F0

    def __repr__(self) -> str:
        return f"namespace(name={self.name!r}, cache_tag=None, version={self.version!r}, hexversion={self.hexversion})"


implementation = _Implementation()


class _Flags:
    """There is no interpreter to take options, so these are CPython's defaults, less the randomised hashes."""

    debug = inspect = interactive = optimize = no_user_site = no_site = ignore_environment = verbose = 0
    bytes_warning = quiet = hash_randomization = isolated = warn_default_encoding = 0
    thread_inherit_context = context_aware_warnings = 0
    dont_write_bytecode = utf8_mode = 1
    dev_mode = safe_path = False
    int_max_str_digits = 4300


flags = _Flags()
