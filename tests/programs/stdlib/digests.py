import base64
import binascii
import hashlib
import hmac


def show(action):
    try:
        print(repr(action()))
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)


data = bytes(range(256)) * 2
for name in sorted(hashlib.algorithms_guaranteed) + ["SHA-256", "sha512_256"]:
    summary = hashlib.md5()
    for size in (0, 55, 56, 64, 71, 72, 111, 112, 128, 135, 136, 137, 168, 500):
        hasher = hashlib.new(name, data[: size // 3])
        hasher = hasher.copy()
        hasher.update(bytearray(data[size // 3 : size]))
        summary.update(hasher.digest(size) if "shake" in name else hasher.digest())
    print(hasher.name, hasher.digest_size, hasher.block_size, summary.hexdigest())
print(hashlib.blake2b(b"x", digest_size=9, key=b"k", salt=b"s", person=b"p", fanout=2, node_offset=5).hexdigest())
print(hashlib.blake2s(key=b"k", leaf_size=7, node_depth=1, inner_size=3, last_node=True).hexdigest())
print(hashlib.pbkdf2_hmac("sha1", b"p" * 70, b"salt", 50, 45).hex(), hashlib.pbkdf2_hmac("sha3_224", b"p", b"", 2).hex())
print(hashlib.scrypt(b"p", salt=b"s", n=16, r=2, p=2, dklen=20).hex())
signer = hmac.new(b"k" * 200, b"a", hashlib.sha384)
signer.copy().update(b"b")
print(signer.name, signer.hexdigest(), hmac.digest(b"k", b"m", "md5"), hmac.compare_digest("ab", "ab"))
show(lambda: hashlib.sha256("text"))
show(lambda: hashlib.sha256().update(1))
show(lambda: hashlib.new("nope"))
show(lambda: hashlib.blake2s(digest_size=33))
show(lambda: hashlib.blake2b(key=data))
show(lambda: hashlib.pbkdf2_hmac("sha1", b"", b"", 0))
show(lambda: hmac.new("k", b"", "md5"))
show(lambda: hmac.compare_digest("a", b"a"))

for size in range(5):
    part = data[250 : 250 + size]
    for encode, decode in [
        (base64.b64encode, base64.b64decode),
        (base64.urlsafe_b64encode, base64.urlsafe_b64decode),
        (base64.b32encode, base64.b32decode),
        (base64.b16encode, base64.b16decode),
        (base64.b85encode, base64.b85decode),
        (base64.a85encode, base64.a85decode),
        (base64.z85encode, base64.z85decode),
        (binascii.b2a_uu, binascii.a2b_uu),
    ]:
        print(encode(part), decode(encode(part)) == part, end=" ")
    print()
for text in ["YQ", "Y", "YQ==YQ==", "Y Q=\n=", "=YQ==", "YQ===", "YWJj=", "YQ=a", "Y===", "é", 5]:
    show(lambda: binascii.a2b_base64(text))
    show(lambda: binascii.a2b_base64(text, strict_mode=True))
show(lambda: binascii.unhexlify("abc"))
show(lambda: binascii.unhexlify("zz"))
quoted = binascii.b2a_qp(b"caf\xe9 = _ \n.\n" + b"x" * 80 + b"\t")
print(quoted, binascii.a2b_qp(quoted), binascii.hexlify(b"abc", "-"), binascii.crc32(data, 5), binascii.crc_hqx(data, 1))
text = base64.a85encode(b"\0\0\0\0    abcdefg\0\0", foldspaces=True, wrapcol=7, adobe=True)
print(text, base64.a85decode(text, foldspaces=True, adobe=True), base64.encodebytes(data[:60]), base64.b32hexencode(b"abc"))
for action in (base64.b32decode, base64.b16decode, base64.b85decode, base64.a85decode):
    show(lambda: action("~~~~~"))
    show(lambda: action("A1======"))
