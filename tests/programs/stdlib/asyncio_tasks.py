import asyncio
import contextvars

request = contextvars.ContextVar("request", default="none")
trail = []


def flush(label):
    print(label, *trail)
    trail.clear()


async def turns(name, count, error=None):
    try:
        for turn in range(count):
            trail.append(f"{name}{turn}")
            await asyncio.sleep(0)
    except asyncio.CancelledError as cancelled:
        trail.append(f"{name}!{cancelled}")
        raise
    if error:
        raise error
    return name


async def outcome(awaitable):
    try:
        return await awaitable
    except BaseException as error:
        return f"{error!r} from {error.__cause__!r}"


async def scheduling():
    loop = asyncio.get_running_loop()
    clock = asyncio.create_task(turns(".", 1000), name="clock")
    loop.call_soon(trail.append, "soon")
    loop.call_soon(trail.append, "never").cancel()
    flush(await asyncio.gather(turns("a", 2), turns("b", 1), asyncio.sleep(0, "c")))
    flush(await outcome(asyncio.gather(turns("a", 3), turns("b", 1, KeyError(1)))))
    victim = asyncio.create_task(turns("v", 9))
    loop.call_soon(victim.cancel, "why")
    flush(await asyncio.gather(victim, turns("b", 0, KeyError(2)), return_exceptions=True))
    tasks = [asyncio.create_task(turns(name, count)) for name, count in zip("xyz", (9, 1, 14))]
    done, pending = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    flush(([task.result() for task in done], len(pending), len(asyncio.all_tasks())))
    flush([await each for each in asyncio.as_completed(tasks)])
    inner = asyncio.create_task(turns("s", 3))
    outer = asyncio.shield(inner)
    loop.call_soon(outer.cancel)
    flush((await outcome(outer), await inner, inner.get_name()))
    flush(await outcome(asyncio.wait_for(turns("w", 5), 0)))
    try:
        async with asyncio.TaskGroup() as group:
            group.create_task(turns("g", 9))
            group.create_task(turns("h", 1, ValueError("h")))
            await turns("body", 9)
    except* ValueError as errors:
        flush((errors, errors.exceptions, asyncio.current_task().cancelling()))
    flush(await asyncio.create_task(turns("eager", 1), eager_start=True))
    clock.cancel()
    flush((await outcome(clock), clock.cancelled(), clock.get_name()))


async def timers():
    loop = asyncio.get_running_loop()
    start = loop.time()
    loop.call_at(start + 0.002, trail.append, "second")
    loop.call_at(start + 0.001, trail.append, "first")
    flush((await asyncio.sleep(0.003, "slept"), loop.time() - start >= 0.003))
    print(await outcome(asyncio.wait_for(asyncio.sleep(60), 0.001)), await asyncio.wait_for(turns("q", 0), 60))
    try:
        async with asyncio.timeout(60) as limit:
            limit.reschedule(loop.time())
            await asyncio.Event().wait()
    except TimeoutError:
        print(limit, limit.expired())
    future = loop.create_future()
    for call in (future.result, lambda: future.set_result(1), lambda: future.set_result(2), lambda: asyncio.run(future)):
        try:
            call()
        except Exception as error:
            print(repr(error))
    print(future, await future)


async def primitives():
    queue, lock, gate, barrier = asyncio.Queue(1), asyncio.Lock(), asyncio.Semaphore(2), asyncio.Barrier(3)
    condition = asyncio.Condition()

    async def worker(name):
        request.set(name)
        async with gate:
            await turns(name, 1)
        async with lock:
            await turns(name.upper(), 1)
        trail.append(await barrier.wait())
        async with condition:
            await condition.wait_for(queue.full)
        try:
            while True:
                trail.append((request.get(), await queue.get()))
                queue.task_done()
        except asyncio.QueueShutDown:
            return name

    workers = asyncio.gather(*map(worker, "abc"))
    await turns(".", 12)
    await queue.put(0)
    async with condition:
        condition.notify()
    for item in range(1, 4):
        await queue.put(item)
    await queue.join()
    queue.put_nowait(4)
    print(str(queue))
    workers.cancel()
    flush((await outcome(workers), request.get()))
    ranked = asyncio.PriorityQueue()
    for item in (3, 1, 2):
        ranked.put_nowait(item)
    ranked.shutdown()
    print([await outcome(ranked.get()) for _ in range(4)])


async def numbers():
    try:
        yield 1
    finally:
        await asyncio.sleep(0)
        print("generator closed")


async def leftovers():
    global kept
    kept = numbers()
    asyncio.create_task(turns("left", 99))
    asyncio.get_running_loop().set_exception_handler(lambda loop, context: print(repr(context["exception"])))
    asyncio.get_running_loop().call_soon(lambda: 1 / 0)
    await asyncio.sleep(0)
    return await anext(kept), asyncio.current_task().get_name()


for main in (scheduling, timers, primitives, leftovers):
    flush(asyncio.run(main()))
