import gzip
import io

packed = gzip.compress(b"hello" * 100, mtime=0)
print(packed, gzip.decompress(packed * 2)[495:505])
file = io.BytesIO()
with gzip.GzipFile(fileobj=file, mode="wb", mtime=1) as writer:
    writer.write(b"a\nb\n")
print(file.getvalue())
with gzip.open(io.BytesIO(file.getvalue()), "rt") as lines:
    print(lines.readlines())
reader = gzip.GzipFile(fileobj=io.BytesIO(packed))
print(reader.seek(7), reader.read(4), reader.seek(1), reader.read(2), reader.seek(-3, 2), reader.read())
try:
    gzip.decompress(b"plain text")
except gzip.BadGzipFile as error:
    print(error)
