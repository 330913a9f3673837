import math
import re
from unittest.mock import ANY, AsyncMock, MagicMock, Mock, PropertyMock, call, create_autospec, mock_open, patch, sentinel


class Store:
    limit = 3

    def get(self, key, default=None):
        return "real"

    @staticmethod
    def version():
        return 1


def show(action):
    try:
        result = repr(action())
    except (AssertionError, AttributeError, KeyError, StopIteration, TypeError) as error:
        result = f"{type(error).__name__}: {error}"
    print(re.sub(r" id='\d+'", "", result))


mock = Mock(name="api", **{"user.return_value.name": "Ada"})
show(lambda: (mock.user(1, full=True).name, mock.a.b(2).c(), mock.mock_calls, mock.method_calls, mock.user.call_args))
show(lambda: mock.user.assert_called_once_with(ANY, full=True))
show(lambda: mock.user.assert_called_with(2))
show(lambda: mock.user.assert_not_called())
show(lambda: mock.assert_has_calls(call.a.b(2).c().call_list()))
show(lambda: mock.assert_has_calls([call.a.b(3)]))
show(lambda: mock.assret_called)
series = Mock(side_effect=[sentinel.first, KeyError("second")])
for _ in range(3):
    show(series)
series.reset_mock()
show(lambda: (series.called, Mock(wraps=math).floor(2.5)))

magic = MagicMock()
magic.__iter__.return_value = [1, 2]
magic.__getitem__.side_effect = lambda key: key * 2
type(magic).size = PropertyMock(return_value=7)
with magic as entered:
    show(lambda: (entered, list(magic), magic[4], len(magic), magic.size, magic == magic, magic + 1))
specified = Mock(spec=Store)
show(lambda: (specified, isinstance(specified, Store), specified.get()))
show(lambda: specified.put)
checked = create_autospec(Store)()
show(lambda: checked.get())
show(lambda: (checked.get(key=1), checked.get.assert_called_with(1)))


@patch.object(Store, "version", return_value=2)
@patch("math.sqrt")
def patched(sqrt, version):
    return math.sqrt(4), sqrt.call_args, Store.version()


show(patched)
show(lambda: (math.sqrt(4), Store().version()))
table = {"a": 1}
with patch.dict(table, b=2, clear=True), patch.multiple(Store, limit=0), patch.object(Store, "get", autospec=True) as get:
    store = Store()
    store.get(5)
    print(table, Store.limit, get.call_args == call(store, 5))
print(table, Store.limit, Store().get(1))
with patch("builtins.open", mock_open(read_data="a\nb\n")) as opened, open("absent") as file:
    print(file.readline(), list(file), opened.call_args)

waited = AsyncMock(return_value=3)
show(lambda: waited(1).send(None))
show(lambda: waited.assert_awaited_once_with(2))
