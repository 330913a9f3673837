import warnings


def show(log):
    print([(w.category.__name__, str(w.message), w.lineno) for w in log])


def old(level=2):
    warnings.warn("old", DeprecationWarning, stacklevel=level)


class Mine(UserWarning):
    pass


for action in ("default", "always", "once", "module", "ignore"):
    with warnings.catch_warnings(record=True) as log:
        warnings.simplefilter(action)
        for _ in range(2):
            old()
        old()
        warnings.warn(Mine("mine", 1))
    show(log)

with warnings.catch_warnings(action="error", category=Mine):
    try:
        warnings.warn("now an error", Mine)
    except Mine as error:
        print(repr(error))
print(len(warnings.filters), warnings.filters[0])

with warnings.catch_warnings(record=True) as log:
    warnings.resetwarnings()
    warnings.filterwarnings("ignore", message="SKIP.*me")
    warnings.filterwarnings("ignore", module="elsewhere")
    warnings.warn("skip over me")
    warnings.warn("do not skip me")
    registry = {}
    for _ in range(2):
        warnings.warn_explicit("placed", RuntimeWarning, "here.py", 7, registry=registry)
    warnings.warn_explicit("hidden", RuntimeWarning, "elsewhere.py", 7)
    old(1)
show(log)
print(log[0].filename.endswith("warnings_.py"), log[1])

with warnings.catch_warnings():
    warnings.showwarning = lambda message, category, *rest: print("hook", message, category.__name__)
    warnings.warn("hooked")
print(warnings.formatwarning("text", Mine, "nowhere.py", 3, "  line  "), end="")

for call in (lambda: warnings.simplefilter("loud"), lambda: warnings.warn("x", int), lambda: warnings.deprecated(1)):
    try:
        call()
    except (TypeError, ValueError) as error:
        print(repr(error))


@warnings.deprecated("use new")
def function(x):
    return x + 1


@warnings.deprecated("use New", category=FutureWarning)
class Old:
    def __init__(self, x):
        self.x = x


with warnings.catch_warnings(record=True, action="always") as log:
    print(function(1), Old(2).x, function.__deprecated__, function.__name__, Old.__deprecated__)

    class Derived(Old):
        pass

    Derived(1)
show(log)
