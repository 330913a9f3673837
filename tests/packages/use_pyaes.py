import io

import pyaes

MESSAGE = bytes(range(256)) * 3 + b"tail"
IV = b"initial  vector!"

for size in 16, 24, 32:
    key = bytes(range(size))
    # The example of FIPS 197.
    cipher = pyaes.AES(key)
    block = cipher.encrypt(list(bytes.fromhex("00112233445566778899aabbccddeeff")))
    print(bytes(block).hex(), bytes(cipher.decrypt(block)).hex())
    for make in [
        lambda: pyaes.AESModeOfOperationECB(key),
        lambda: pyaes.AESModeOfOperationCBC(key, IV),
        lambda: pyaes.AESModeOfOperationCFB(key, IV, segment_size=8),
        lambda: pyaes.AESModeOfOperationOFB(key, IV),
        lambda: pyaes.AESModeOfOperationCTR(key, pyaes.Counter(2**128 - 3)),
    ]:
        encrypter = pyaes.Encrypter(make())
        secret = b"".join(encrypter.feed(MESSAGE[at : at + 37]) for at in range(0, len(MESSAGE), 37)) + encrypter.feed()
        plain = io.BytesIO()
        pyaes.decrypt_stream(make(), io.BytesIO(secret), plain, block_size=100)
        print(make().name, len(secret), secret[-20:].hex(), plain.getvalue() == MESSAGE)

print(pyaes.AESModeOfOperationCTR(b"k" * 16).encrypt("text too"), sorted(pyaes.AESModesOfOperation), pyaes.VERSION)
for action in [
    lambda: pyaes.AES(b"short"),
    lambda: pyaes.AESModeOfOperationECB(b"k" * 16).encrypt(b"odd"),
    lambda: pyaes.AESModeOfOperationCBC(b"k" * 16, b"iv"),
    lambda: encrypter.feed(b"late"),
]:
    try:
        action()
    except ValueError as error:
        print(error)
