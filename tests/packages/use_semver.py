import warnings

import semver
from semver import Version


def attempt(action):
    try:
        print(action())
    except (ValueError, TypeError, AttributeError, IndexError) as error:
        print(type(error).__name__, error)


texts = ["1.0.0", "1.0.0-rc.1", "1.0.0-beta.11", "1.0.0-beta.2", "1.0.0-alpha.beta", "1.0.0-alpha", "0.9.10+build.7"]
versions = sorted(map(Version.parse, texts))
print(*versions, repr(max(versions)), len({*versions, Version(1)}), sep="\n")
for version in versions:
    print(version.bump_major(), version.bump_minor(), version.bump_patch(), version.bump_build(), version.to_tuple())
    print([str(version.next_version(part)) for part in ("major", "patch", "prerelease")], version.finalize_version())
    print([version.match(rule) for rule in (">=1.0.0-beta", "<1.0.0", "!=1.0.0", "1.0.0")], version.is_compatible(Version(1)))

version = Version.parse(b"3.4.5-pre.2+build.4")
print(dict(version.to_dict()), list(version), version[:3], version[3], version.replace(major=9, build=None))
print(version > "3.4.4", version == (3, 4, 5, "pre.2"), version < {"major": 4}, version.compare([3, 4, 5]))
print(Version.parse("2", optional_minor_and_patch=True), Version.is_valid("1.2"), version.bump_prerelease("rc"))
grid = sorted(Version(a, b, c, f"x.{a * b}" if c % 2 else None) for a in range(6) for b in range(6) for c in range(6))
print(len(grid), grid[100], sum(a < b for a, b in zip(grid, grid[1:])))
for action in [
    lambda: Version.parse("1.02.3"),
    lambda: Version.parse(12),
    lambda: Version(-1),
    lambda: setattr(version, "major", 1),
    lambda: version.replace(size=1),
    lambda: version.match("~~1"),
    lambda: version[-1],
    lambda: version < 3,
    lambda: version.next_version("build"),
]:
    attempt(action)

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    print(semver.bump_minor("1.2.3"), semver.max_ver("1.0.0", "2.0.0"), semver.compare("1.0.0", "1.0.1"))
print([(warning.category.__name__, warning.lineno, str(warning.message)[:44]) for warning in caught])
print(semver.__version__, semver.VersionInfo is Version, semver.bump_minor.__name__)
