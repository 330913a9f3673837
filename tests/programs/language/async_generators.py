class Pause:
    def __await__(self):
        return (yield "pause")


def drive(coroutine):
    pauses = 0
    try:
        while True:
            coroutine.send(None)
            pauses += 1
    except StopIteration as stop:
        print("result", stop.value, "after", pauses)
    except BaseException as error:
        print(repr(error), repr(error.__cause__))


async def count(limit):
    try:
        for number in range(limit):
            await Pause()
            try:
                sent = yield number
            except KeyError:
                sent = "caught"
            if sent:
                yield sent
    finally:
        await Pause()
        print("cleaned", limit)


async def double(value):
    await Pause()
    return 2 * value


async def comprehensions():
    lazy = (await double(x) async for x in count(3) if x)
    only_awaits = (await double(x) for x in [5])
    print(type(lazy).__name__, type(only_awaits).__name__, lazy.__qualname__)
    return [x async for x in lazy], {x: await double(x) async for x in only_awaits}


async def by_hand():
    numbers = count(9)
    print(aiter(numbers) is numbers, numbers.__name__, numbers.ag_running, numbers.ag_frame is None)
    print(await anext(numbers), await numbers.asend("echo"), await anext(numbers), await numbers.athrow(KeyError))
    await numbers.aclose()
    await numbers.aclose()
    print(numbers.ag_frame, await anext(numbers, "default"), await anext(leaks(OSError), "unused"))
    await anext(numbers)


async def stubborn():
    try:
        yield 1
    finally:
        yield 2


async def leaks(kind):
    yield 1
    raise kind


async def consume(iterable):
    async for _ in iterable:
        pass
    else:
        return "exhausted"


async def close_stubborn():
    generator = stubborn()
    await anext(generator)
    await generator.aclose()


drive(comprehensions())
drive(by_hand())
drive(close_stubborn())
for iterable in [count(2), leaks(StopAsyncIteration), leaks(StopIteration), leaks(OSError), [1]]:
    drive(consume(iterable))
drive(count(1).asend(1))
busy = count(1)
step = anext(busy)
print(step.send(None), busy.ag_running)
drive(anext(busy))
drive(step)
drive(step)
drive(busy.aclose())
