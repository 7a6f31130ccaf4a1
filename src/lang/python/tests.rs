//! Python in, outlines out.

use insta::assert_snapshot;

use crate::lang::testing::declarations;

#[test]
fn definitions_at_any_depth() {
    assert_snapshot!(declarations("python", r#"
"""Sends mail.

More words."""
RETRIES: int = 3
RETRIES = 4
app = App()
_cache = {}
T = TypeVar("T")
type Address = str

@register
class Mailer(base.Backend, Generic[T], metaclass=Meta):
    """Keeps one connection."""
    LIMIT = 1

    @retry(
        times=2,
    )
    async def send(
        self,  # The mailer.
        text="a # b",
    ) -> bool:
        def attempt(): pass
        return True
        # Not part of the method.

    def __len__(self): ...
    def _close(self): ...

try:
    def fast(): ...
except ImportError:
    FALLBACK = True
    scratch = 1
    with lock:
        class Slow: ...
text = "def phantom(): pass"
"#), @r#"
    doc Sends mail.
    4-4 pub constant RETRIES | RETRIES: int
    6-6 pub constant app | app
    9-9 pub type Address | type Address = str
    12-28 pub class Mailer : base.Backend, Generic | class Mailer(base.Backend, Generic[T], metaclass=Meta) | Keeps one connection.
      19-24 pub method Mailer::send | async def send(self, text="a # b") -> bool
        23-23 prv function Mailer::send::attempt | def attempt()
      27-27 pub method Mailer::__len__ | def __len__(self)
      28-28 prv method Mailer::_close | def _close(self)
    31-31 pub function fast | def fast()
    33-33 pub constant FALLBACK | FALLBACK
    36-36 pub class Slow | class Slow
    37-37 pub constant text | text
    "#);
}

#[test]
fn imports_and_exports() {
    assert_snapshot!(declarations("python", r#"
import os.path, numpy as np
from . import a, b as c
from ..models import *
if typing.TYPE_CHECKING:
    from app import User
else:
    import runtime
__all__ = ["a"] + ["c"]
__all__ += ("load",)
__all__.append("np")
def load():
    import json
"#), @r"
    1 import os.path (* as os.path)
    1 import numpy (* as np)
    2 import . (a, b as c)
    3 import ..models (*)
    5 import type app (User)
    7 import runtime (* as runtime)
    12 import dynamic json (* as json)
    exports a, c, load, np
    11-12 pub function load | def load()
    ");
}

#[test]
fn tests_are_marked() {
    assert_snapshot!(declarations("python", r#"
def test_login():
    def test_view(): ...
def testing(): ...
class LoginTests(SimpleTestCase):
    def setUp(self): ...
    def test_empty(self): ...
class Gate:
    def test_func(self): ...
"#), @r"
    1-2 pub test function test_login | def test_login()
      2-2 prv function test_login::test_view | def test_view()
    3-3 pub function testing | def testing()
    4-6 pub test class LoginTests : SimpleTestCase | class LoginTests(SimpleTestCase)
      5-5 pub method LoginTests::setUp | def setUp(self)
      6-6 pub test method LoginTests::test_empty | def test_empty(self)
    7-8 pub class Gate | class Gate
      8-8 pub method Gate::test_func | def test_func(self)
    ");
}

#[test]
fn a_syntax_error_keeps_what_is_around_it() {
    assert_snapshot!(declarations("python", r#"
def before(): ...
<<<<<<< HEAD
def ours(a, : ...
=======
print "old"
>>>>>>> main
class After:
    def method(self): ...
"#), @r"
    problem SyntaxError
    1-1 pub function before | def before()
    3-3 pub function ours | def ours(a, :
    7-8 pub class After | class After
      8-8 pub method After::method | def method(self)
    ");
}

const BODIES: &[&str] = &[
    "def f():\n",
    "    async def g(a,\n  b):\n",
    "    class C:\n",
    "    import os\n",
    "    x = 1  # )\n",
    "    'Says more than the name.'\n",
    "    y = \'\'\'\ndef hidden():\n\'\'\'\n",
    "    z = (\n1,\n)\n",
    "    if x: \\\n  pass\n",
    "        return é\n",
    "    s = '\\'('\n",
    "# A comment.\n",
    "\n",
    "LIMIT = 1\n",
];

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn skipping_bodies_changes_no_outline(
        lines in proptest::collection::vec(proptest::sample::select(BODIES), 1..7),
    ) {
        let text = format!("def first():\n{}", lines.concat());
        let (whole, shortened) = (super::declarations(&text), super::read(&super::Scan::new(&text), &text));
        proptest::prop_assert!(whole.problem.is_some() || whole == shortened, "{text}");
    }
}

#[test]
fn the_heading_of_a_group_of_imports_describes_nothing() {
    let doc = |text| super::outline(text, crate::lang::Detail::Declarations).doc;
    assert_eq!(doc("# Standard Library\nimport os\n"), None);
    assert_eq!(doc("# Django\nfrom django.db import models\n"), None);
    assert_eq!(doc("# Date helpers\nimport os\n").as_deref(), Some("Date helpers"));
    assert_eq!(doc("# Local settings\nDEBUG = True\n").as_deref(), Some("Local settings"));
}
