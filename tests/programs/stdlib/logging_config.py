import logging
import logging.config


class Starred(logging.Formatter):
    def format(self, record):
        return "*" + super().format(record)


older, child = logging.getLogger("older"), logging.getLogger("app.child")
logging.config.dictConfig({
    "version": 1,
    "formatters": {"brief": {"format": "{levelname} {message}", "style": "{"}, "starred": {"()": Starred, "format": "%(name)s"}},
    "filters": {"only": {"name": "app.child"}},
    "handlers": {
        "out": {"class": "logging.StreamHandler", "stream": "ext://sys.stdout", "formatter": "brief", "level": "INFO"},
        "star": {"class": "logging.StreamHandler", "stream": "ext://sys.stdout", "formatter": "starred", "filters": ["only"]},
    },
    "loggers": {"app": {"level": "DEBUG", "handlers": ["star"]}},
    "root": {"handlers": ["out"]},
})
older.error("disabled")
child.debug("starred only")
logging.getLogger("app").info("brief only")
logging.config.dictConfig({"version": 1, "incremental": True, "handlers": {"out": {"level": "DEBUG"}}})
child.debug("both")
print(sorted(logging.getHandlerNames()))
for config in ({}, {"version": 1, "root": {"handlers": ["absent"]}}):
    try:
        logging.config.dictConfig(config)
    except ValueError as error:
        print(error, error.__cause__)

record = logging.makeLogRecord({"msg": "text"})
for form in ("{message:>6} {user!r}", "{message:!}", "{message!x}", "none"):
    try:
        print(logging.Formatter(form, style="{", defaults={"user": "ann"}).format(record))
    except ValueError as error:
        print(error)
