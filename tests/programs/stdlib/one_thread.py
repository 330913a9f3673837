import atexit
import contextvars
import queue
import threading


def attempt(call):
    try:
        print(call())
    except Exception as error:
        print(type(error).__name__, str(error).partition("0x")[0])


lock, again = threading.Lock(), threading.RLock()
with lock, again, again:
    print(lock.locked(), lock.acquire(False), lock.acquire(timeout=0.001), again.acquire(), again.release())
for call in (lock.release, again.release, lambda: lock.acquire(False, 1), lambda: lock.acquire(timeout=-2)):
    attempt(call)

condition = threading.Condition()
attempt(condition.notify)
with condition:
    print(condition.wait(0), condition.wait_for(lambda: 5), condition.wait_for(list, 0), condition.notify_all())
event = threading.Event()
print(event.is_set(), event.wait(0), event.set(), event.wait())
bounded = threading.BoundedSemaphore(2)
with bounded, bounded:
    print(bounded.acquire(blocking=False))
attempt(bounded.release)
print(threading.Barrier(1, lambda: print("action")).wait())
attempt(lambda: threading.Barrier(2).wait(0))


class State(threading.local):
    def __init__(self, depth):
        self.depth = depth


local = threading.local()
local.x = 1
print(local.x, getattr(local, "y", None), State(3).depth)
main = threading.current_thread()
print(main.name, main is threading.main_thread(), main.ident == threading.get_ident(), threading.active_count())
thread = threading.Thread(target=print, args=("run", 1))
print(thread, thread.is_alive(), thread.run())
attempt(thread.join)

for made in (queue.Queue(2), queue.LifoQueue(2), queue.PriorityQueue(2), queue.SimpleQueue()):
    for item in (2, 1, 3):
        attempt(lambda: made.put(item, timeout=0))
    print(made.qsize(), made.get(), made.get_nowait(), made.empty())
attempt(queue.SimpleQueue().get_nowait)
jobs = queue.Queue()
jobs.put("job")
jobs.shutdown()
print(jobs.get(), jobs.task_done(), jobs.join())
attempt(jobs.get)
attempt(jobs.task_done)

user = contextvars.ContextVar("user")
level = contextvars.ContextVar("level", default=0)
attempt(user.get)
token = user.set("ann")
print(user.get(), level.get(), level.get(5), token.old_value, token.var is user, user.name)
copied = contextvars.copy_context()
copied.run(user.set, "bob")
print(user.get(), copied[user], level in copied, copied.get(level, 9), len(copied), [key.name for key in copied])
attempt(lambda: copied.run(user.reset, token))
attempt(lambda: copied.run(copied.run, print))
attempt(lambda: level.reset(token))
user.reset(token)
attempt(lambda: user.reset(token))
with level.set(3):
    print(level.get(), user.get(None))
print(level.get())


@atexit.register
def last():
    print("registered first")


atexit.register(attempt, list)
atexit.register(print, "a", "b", sep="-")
atexit.register(lambda: 1 / 0)
atexit.unregister(attempt)
raise SystemExit
