use super::refs;

const SHOP: &str = "
--- shop/__init__.py
from .order import Order as Order
--- shop/order.py
class Order:
    def save(self): ...
class Draft:
    def save(self): ...
";

/// The lines of `text` that call `Order.save`, with a `?` where that is not certain. The text
/// starts on line 2, after an import of `Order` and `Draft`.
fn saves(text: &str) -> String {
    let fixture = format!("{SHOP}--- a.py\nfrom shop.order import Draft, Order{text}");
    refs(&fixture, "Order.save").replace("a.py:", "").replace(":call", "")
}

#[test]
fn a_receiver_is_of_the_class_or_another_or_unknown() {
    let text = "
import pathlib
def buy(order: Order, other, path: pathlib.Path):
    order.save()
    Draft().save(); path.save()
    other.save()
    print(f'{order.save()}', 'order.save()')  # order.save()
";
    assert_eq!(saves(text), "4 7 6?");
}

#[test]
fn annotations_in_every_spelling() {
    let text = "
import typing as t
Maybe = t.Optional[Order]
def f(a: 'Order', b: t.Optional['Order'], c: Order | None, d: type[Order], e: t.Any, g: Maybe):
    a.save()
    b.save()
    c.save()
    d().save()
    e.save()
    g.save()
    t.cast(Order, e).save()
def g(a: Order | Draft, b: t.Annotated[Order, 1], c: t.Callable[[], Order]):
    a.save()
    b.save()
    c().save()
";
    assert_eq!(saves(text), "5 6 7 8 10 11 14 15 9? 13?");
}

#[test]
fn containers_give_what_they_hold() {
    let text = "
def f(all: list[Order], by: dict[Draft, Order], pair: tuple[Draft, Order], *rest: Order):
    all[0].save()
    [it.save() for it in sorted(all)]
    for key in by: key.save()
    for _, it in by.items(): it.save()
    for at, it in enumerate(rest): it.save()
    draft, order = pair
    draft.save()
    order.save()
";
    assert_eq!(saves(text), "3 4 6 7 10");
}

#[test]
fn a_variable_follows_the_branches() {
    let text = "
def f(flag, given):
    if flag:
        it = Order()
        it.save()
    else:
        it = Draft()
        it.save()
    it.save()
    if isinstance(given, Draft):
        given.save()
    if not isinstance(given, Order):
        return
    given.save()
def g(it: str | Order):
    if isinstance(it, str):
        it = Order()
    it.save()
def h(all):
    last = Draft()
    for _ in all:
        if all:
            last = Order()
            break
    last.save()
    match all:
        case Order() as found: found.save()
";
    assert_eq!(saves(text), "5 14 18 27 9? 25?");
}

#[test]
fn special_methods_decide_for_with_for_and_await() {
    let text = "
from contextlib import contextmanager
class Pool:
    def __enter__(self): return Order()
    def __iter__(self): yield Order()
    def __getitem__(self, key) -> Order: ...
class Failure(Order): ...
@contextmanager
def opened(): yield Order()
async def load(): return Order()
async def f():
    with Pool() as a: a.save()
    with opened() as b: b.save()
    for c in Pool(): c.save()
    Pool()['a'].save()
    (await load()).save()
    try: pass
    except Failure as error: error.save()
";
    assert_eq!(saves(text), "12 13 14 15 16 18");
}

#[test]
fn fields_properties_and_results_have_types() {
    let text = "
from functools import cached_property
from typing import Generic, Self, TypeVar, overload
T = TypeVar('T')
class Box(Generic[T]):
    def open(self) -> T: ...
    def copy(self) -> Self: ...
    @classmethod
    def make(cls): return cls()
class Cart(Box[Order]):
    shared = Order()
    def f(self):
        self.later.save()
        self.shared.save()
        self.first.save()
        self.open().save()
        Cart.make().copy().first.save()
        pick(1).save()
    def __init__(self): self.later = Order()
    @cached_property
    def first(self): return Order()
@overload
def pick(key: int) -> Draft: ...
@overload
def pick(key: str) -> Order: ...
def pick(key): ...
";
    assert_eq!(saves(text), "13 14 15 16 17 18?");
}

#[test]
fn scopes_are_those_of_python() {
    let fixture = "
--- lib.py
def load(): ...
--- a.py
from lib import load
def hidden():
    load()
    load = 1
def shared():
    global load
    load()
class A:
    load = 1
    value = load
    def f(self): load()
def outer(all):
    [load() for load in all]
    load()
    def inner():
        nonlocal all
        load()
--- b.py
def load():
    from lib import load
    load()
def other():
    load()
";
    let expected = "a.py:1:import a.py:7:call a.py:11:call a.py:14:call a.py:17:call \
        b.py:2:import b.py:3:call";
    assert_eq!(refs(fixture, "lib.load"), expected);
    assert_eq!(refs(fixture, "b.load"), "b.py:5:call");
}

#[test]
fn modules_are_reached_through_packages_and_stars() {
    let fixture = "
--- app/__init__.py
from .db.crud import *
from .other import *
--- app/db/crud.py
def login(): ...
--- app/other.py
__all__ = ['more']
def login(): ...
--- app/login.py
def show(): ...
--- a.py
import app.db.crud
app.db.crud.login()
--- b.py
import app.other
app.login()
--- c.py
from app.db import crud as store
store.login()
";
    assert_eq!(refs(fixture, "crud.login"), "a.py:2:call b.py:2:call c.py:2:call");
    assert_eq!(refs(fixture, "other.login"), "");
}

#[test]
fn a_submodule_is_not_a_name_in_its_sibling() {
    let fixture = "
--- app/__init__.py
--- app/crud.py
def login(): ...
--- app/login.py
def show(): ...
--- a.py
from app import crud, login
login.show()
";
    assert_eq!(refs(fixture, "show"), "a.py:2:call");
    assert_eq!(refs(fixture, "crud.login"), "");
}

#[test]
fn an_import_with_a_fallback_may_be_either() {
    let fixture = "
--- fast.py
def parse(): ...
--- a.py
try:
    from fast import parse
except ImportError:
    def parse(): ...
def f(): parse()
";
    assert_eq!(refs(fixture, "fast.parse"), "a.py:2:import a.py:5:call?");
}

const DIAMOND: &str = "
--- a.py
class Base:
    def __init__(self): ...
    def run(self): ...
    @property
    def size(self): ...
class Left(Base): ...
class Right(Base):
    def run(self): super().run()
    @classmethod
    def make(cls): return cls()
class Both(Left, Right):
    def f(self):
        self.run()
        self.size = 1
class Mixin:
    def g(self): self.run()
--- b.py
from a import Both
class Last(Both): ...
--- c.py
from b import Last
Last()
";

#[test]
fn members_come_in_the_method_resolution_order() {
    assert_eq!(refs(DIAMOND, "Right.run"), "a.py:13:call a.py:16:call?");
    assert_eq!(refs(DIAMOND, "Base.run"), "a.py:8:call a.py:8:implements a.py:16:call?");
    assert_eq!(refs(DIAMOND, "Base.size"), "a.py:14:value");
}

#[test]
fn a_constructor_is_inherited() {
    assert_eq!(refs(DIAMOND, "Base.__init__"), "a.py:10:call c.py:2:call");
}

#[test]
fn a_protocol_may_stand_for_any_class() {
    let text = "
from typing import Protocol
class Saver(Protocol):
    def save(self): ...
def f(it: Saver): it.save()
";
    assert_eq!(saves(text), "5?");
}

#[test]
fn a_stub_gives_types_and_shares_uses() {
    let fixture = "
--- lib.py
class Row:
    def save(self): ...
def load(key): return rows[key]
--- lib.pyi
class Row:
    def save(self) -> None: ...
def load(key: str) -> Row: ...
--- a.py
import lib
lib.load('a').save()
";
    assert_eq!(refs(fixture, "Row.save"), "a.py:2:call\na.py:2:call");
}

#[test]
fn a_parameter_of_a_test_is_a_use_of_its_fixture() {
    let fixture = format!(
        "{SHOP}--- tests/conftest.py
import pytest, shop
pytest_plugins = ['tests.extra']
@pytest.fixture
def order(): yield shop.Order()
--- tests/extra.py
@fixture(name='other')
def make_other(): return order
@fixture
def clock(): ...
--- tests/unit/test_a.py
def test_it(order, clock): order.save()
@pytest.mark.parametrize('order', [])
def test_given(order): ...
def helper(order): ...
@pytest.mark.usefixtures('order')
def test_marked(): ...
--- tests/unit/test_b.py
@pytest.fixture()
def order(order): return order
def test_it(order): order.save()
--- test_outside.py
def test_it(order): ...
"
    );
    let short = |name| refs(&fixture, name).replace("tests/unit/test_", "");
    assert_eq!(short("conftest.order"), "a.py:1:value a.py:5:value b.py:2:value");
    assert_eq!(short("clock"), "a.py:1:value");
    assert_eq!(short("Order.save"), "a.py:1:call b.py:3:call");
}

#[test]
fn a_string_is_a_use_only_where_a_framework_loads_it() {
    let fixture = format!(
        "{SHOP}--- settings.py
HANDLERS = ['shop.order.Order']
note = 'shop.order.Order'
def test_it():
    with mock.patch('shop.Order.save'): print('shop.order.Order.save')
"
    );
    let uses = "settings.py:1:value shop/__init__.py:1:import settings.py:4:value";
    assert_eq!(refs(&fixture, "Order"), uses);
    assert_eq!(refs(&fixture, "Order.save"), "settings.py:4:value");
}

#[test]
fn circular_definitions_end() {
    let text = "
class A(B): ...
class B(A):
    def __iter__(self): return self
    def __call__(self): return self()()
x = y
y = x
def f(): return f()
for it in A(): it.save()
def g():
    x.save()
    f().save()
    B()().save()
";
    assert_eq!(saves(text), "9? 11? 12? 13?");
}

#[test]
fn a_setting_may_be_read_from_the_frameworks_object() {
    let fixture = "
--- site/settings/base.py
PAGE_SIZE = 20
--- shop/limits.py
MAX_ITEMS = 5
--- shop/views.py
from django.conf import settings
def page():
    return settings.PAGE_SIZE, settings.MAX_ITEMS
@override_settings(PAGE_SIZE=2, MAX_ITEMS=1)
def small_page():
    return paginate(PAGE_SIZE=2)
";
    assert_eq!(refs(fixture, "PAGE_SIZE"), "shop/views.py:3:value? shop/views.py:4:value?");
    assert_eq!(refs(fixture, "MAX_ITEMS"), "");
}

#[test]
fn djangos_shortcut_gives_an_instance_of_its_model() {
    let fixture = "
--- shop.py
from django.shortcuts import get_object_or_404
class Order:
    def total(self): ...
def show(pk):
    return get_object_or_404(Order, pk=pk).total()
";
    assert_eq!(refs(fixture, "Order::total"), "shop.py:5:call");
}
