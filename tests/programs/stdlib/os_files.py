import errno
import os
import shutil
import stat
import tempfile

HERE = os.getcwd()


def attempt(action, *arguments):
    try:
        print(repr(action(*arguments)).replace(HERE, "HERE"))
    except (OSError, ValueError, TypeError, KeyError) as error:
        print(type(error).__name__, str(error).replace(HERE, "HERE"))


def tree(top):
    return sorted((folder, sorted(folders), sorted(files)) for folder, folders, files in os.walk(top))


os.makedirs("a/b/c")
os.makedirs("a/b/", exist_ok=True)
for name in ("a/one.txt", "a/b/twö.log", os.path.join(HERE, "a", "b", "..", "three")):
    with open(name, "w") as file:
        file.write("12345")
os.symlink("b/c", "a/link")
os.symlink(os.path.abspath("a/one.txt"), "absolute")
os.link("a/one.txt", "hard")
os.utime("a/one.txt", (1000, 2000.5))
status = os.stat("absolute")
print(status.st_size, status[8], status.st_mtime, status.st_atime_ns, status.st_nlink, stat.S_ISREG(status.st_mode))
print(tree("a"), [folder for folder, _, _ in os.walk("a", topdown=False)], os.listdir(b"a/b/c"))
print(sorted((entry.path, entry.is_dir(), entry.is_file(), entry.is_symlink()) for entry in os.scandir("a/")))
print(os.readlink("a/link"), sorted(os.listdir("a/link/..")), os.path.samefile("hard", "absolute"))
print(os.path.isdir(HERE), os.path.exists("a/no/.."), os.path.isfile("hard/"), os.path.relpath(HERE + "/a/b", "a/x"))
print(os.access("hard", os.R_OK | os.W_OK), os.access("no", os.F_OK), os.path.splitext("x.tar.gz"), os.fsencode("é"))
attempt(lambda: os.path.realpath("a/link/../twö.log", strict=True))
for action, *arguments in [
    (os.mkdir, "a"),
    (os.mkdir, "no/no"),
    (os.rmdir, "a"),
    (os.remove, "a"),
    (os.remove, "no"),
    (os.rename, "no", "other"),
    (os.rename, "hard", "other/"),
    (os.listdir, "hard"),
    (os.chdir, "hard"),
    (os.readlink, "hard"),
    (os.stat, ""),
    (os.stat, None),
    (os.stat, "a\0"),
    (os.close, 99),
    (os.fspath, 1),
    (os.strerror, errno.ENOTEMPTY),
    (shutil.copyfile, "hard", "a/one.txt"),
    (shutil.rmtree, "a/link"),
]:
    attempt(action, *arguments)
os.chdir("a/link")
attempt(os.getcwd)
print(open("../../one.txt").read())
os.chdir(HERE)

descriptor = os.open("raw", os.O_RDWR | os.O_CREAT | os.O_EXCL)
print(os.write(descriptor, b"abcdef"), os.lseek(descriptor, 2, os.SEEK_SET), os.read(descriptor, 2), os.isatty(descriptor))
os.ftruncate(descriptor, 5)
with os.fdopen(descriptor) as file:
    print(file.read(), os.fstat(file.fileno()).st_size)
os.mkdir("many")
for index in range(300):
    os.close(os.open(f"many/{index:060}", os.O_WRONLY | os.O_CREAT))
print(len(set(os.listdir("many"))), len(os.urandom(5)), os.urandom(16) != os.urandom(16), errno.errorcode[2])

shutil.copytree("a", "copy", symlinks=True)
print(shutil.copy2("hard", "copy/b"), os.path.getmtime("copy/b/hard"), shutil.move("copy/b", "moved"), tree("moved"))
os.renames("moved/hard", "deep/er/hard")
for name in ("a", "copy", "moved", "many"):
    shutil.rmtree(name)
print(sorted(os.listdir()), shutil.which("no such program"))

with tempfile.TemporaryDirectory(dir=".") as folder:
    with tempfile.NamedTemporaryFile("w+", suffix=".txt", dir=folder) as file:
        print(file.write("kept\n"), file.seek(0), list(file), file.name.endswith(".txt"), len(os.listdir(folder)))
    print(os.listdir(folder), os.path.isabs(folder))
with tempfile.SpooledTemporaryFile(4) as file:
    print(file.write(b"abc"), file.write(b"def"), file.seek(1), file.read(), os.path.exists(folder))

os.environ["PYDM_NAME"] = "é"
os.environ.update(COLUMNS="50", LINES="x")
print(os.getenv("PYDM_NAME"), os.environ.pop("PYDM_NAME"), "PYDM_NAME" in os.environ, shutil.get_terminal_size())
attempt(lambda: os.environ["PYDM_NAME"])
attempt(os.environ.__setitem__, "A", 1)
attempt(os.environ.__setitem__, "A=B", "1")
