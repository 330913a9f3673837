import random
import zlib


def show(action):
    try:
        print(repr(action()))
    except (zlib.error, TypeError, ValueError) as error:
        print(type(error).__name__, error)


generator = random.Random(1)
words = [generator.randbytes(generator.randint(1, 9)) for _ in range(400)]
text = b" ".join(generator.choices(words, k=15000)) + b"a" * 1000 + generator.randbytes(20000)
# Counts that grow like Fibonacci's numbers need codes that are too long.
skewed = [byte for byte in range(20) for _ in range(int(1.62**byte))]
generator.shuffle(skewed)
print(zlib.compress(b""), zlib.compress(b"hello hello hello", 9, 31), zlib.compress(b"abc", 0), zlib.adler32(text))
for level in range(1, 10):
    packed = zlib.compress(text, level)
    print(level, len(packed), zlib.crc32(packed), zlib.decompress(packed) == text)
for bits, memory, strategy, known in [(-9, 1, 0, b"abc"), (31, 9, 1, b""), (15, 9, 2, b""), (12, 4, 3, b""), (15, 8, 4, text[:99])]:
    extra = {"zdict": known} if known else {}
    compressor = zlib.compressobj(6, zlib.DEFLATED, bits, memory, strategy, **extra)
    packed = compressor.compress(bytes(skewed))
    for mode in (1, 2, 2, 3, 5, 0):
        packed += compressor.flush(mode) + compressor.flush(mode) + compressor.compress(text[mode * 999 : 9000])
    packed += compressor.copy().flush()
    reader = zlib.decompressobj(bits, **extra)
    output = b""
    for start in range(0, len(packed), 97):
        output += reader.decompress(packed[start : start + 97], 50)
        while reader.unconsumed_tail:
            output += reader.decompress(reader.unconsumed_tail, 1000)
    output += reader.decompress(b"more") + reader.flush()
    print(len(packed), zlib.crc32(packed), len(output), zlib.crc32(output), reader.eof, reader.unused_data)
print(zlib.decompress(zlib.compress(text, 0)) == text)
packed = zlib.compress(bytes(skewed[:300]))
faults = set()
for place in range(len(packed)):
    for flip in (1, 6, 32, 128):
        try:
            zlib.decompress(packed[:place] + bytes([packed[place] ^ flip]) + packed[place + 1 :])
        except zlib.error as error:
            faults.add((str(error), place))
print(sorted({message for message, _ in faults}), zlib.crc32(repr(sorted(faults)).encode()))
show(lambda: zlib.decompress(packed[:-1]))
show(lambda: zlib.decompress(packed, 31))
show(lambda: zlib.decompress(packed, 3))
show(lambda: zlib.compress(b"", 10))
show(lambda: zlib.compress("text"))
show(lambda: zlib.compressobj(wbits=1))
