import _thread
import encodings
from encodings import utf_8

lock = _thread.allocate_lock()
with lock:
    print(lock.locked(), lock.acquire(blocking=False))
print(lock.locked(), _thread.get_ident() == _thread.get_ident())
try:
    lock.release()
except RuntimeError as error:
    print(error)

print(encodings.normalize_encoding(" Latin--1 "), utf_8.encode("né"), utf_8.decode(b"n\xc3\xa9"))
