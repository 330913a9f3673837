import io
import logging
import logging.handlers
import queue
import sys

logging.basicConfig(stream=sys.stdout, level="INFO", format="%(levelname)-8s %(name)s %(funcName)s:%(lineno)d %(message)s")
leaf = logging.getLogger("app.db.pool")
app = logging.getLogger("app")
print(leaf.parent, app.parent, app.getChild("db") is leaf.parent, app.getChildren(), logging.root.handlers)


def work(stacklevel=1):
    leaf.debug("hidden")
    leaf.info("%d%% of %r", 50, "it", stacklevel=stacklevel)
    leaf.warning("%(a)s", {"a": 1})


work()
app.setLevel(logging.DEBUG)
work(2)
logging.addLevelName(5, "TRACE")
logging.log(45, "odd")
print([logging.getLevelName(level) for level in (5, "TRACE", 7, "x")], leaf.isEnabledFor(5), leaf.getEffectiveLevel())
logging.disable(logging.ERROR)
logging.error("disabled")
logging.disable(logging.NOTSET)


class Tag(logging.Filter):
    def filter(self, record):
        record.tag = record.module.upper()
        return super().filter(record)


text = io.StringIO()
handler = logging.StreamHandler(text)
handler.addFilter(Tag("app.db"))
handler.addFilter(lambda record: "secret" not in record.getMessage())
app.addHandler(handler)
app.propagate = False
percent = logging.Formatter("%(tag)s %(user)s %(message)s", defaults={"user": "nobody"})
for formatter in (percent, logging.Formatter("$user ${message}", style="$", defaults={"user": "somebody"})):
    handler.setFormatter(formatter)
    leaf.error("plain")
    leaf.error("secret")
    app.error("not from the database")
    logging.LoggerAdapter(leaf, {"user": "ann"}).info("adapted %s", 1)
try:
    {}["key"]
except KeyError:
    leaf.exception("failed")
print([line for line in text.getvalue().splitlines() if not line.startswith(" ")])

record = logging.makeLogRecord({"msg": "at", "created": 86400.25, "msecs": 250.0})
formatter = logging.Formatter("%(asctime)s %(message)s")
print(len(formatter.format(record)), formatter.format(record)[-10:], logging.Formatter("%(asctime)s", "%Y").format(record))
for call in (
    lambda: logging.Formatter("nothing"),
    lambda: logging.Formatter("%(absent)s").format(record),
    lambda: app.setLevel("LOUD"),
    lambda: app.error("", extra={"name": 1}),
):
    try:
        call()
    except (KeyError, ValueError) as error:
        print(repr(error))

records = queue.Queue(1)
app.handlers = [logging.handlers.QueueHandler(records), logging.handlers.MemoryHandler(9, target=logging.root.handlers[0])]
app.info("held until %s", "exit")
print(records.full(), records.get().msg, records.empty())
