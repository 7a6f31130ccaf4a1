//! `lexi diff`.

use serde_json::json;

use crate::mcp::Client;
use crate::sandbox::{LEXI, Sandbox};

const SHOP: &str = "
--- src/Cart.java
class Cart {
    int total() { return 0; }
}
--- src/Till.java
class Till {
    int sum(Cart cart) { return cart.total(); }
}
--- test/CartTest.java
class CartTest { @Test void starts() { new Cart(); } }
";

const BROKEN: &str = "class Cart {\n    int total(int tax) { return tax; }\n}\n";
const FINDING: &str = "src/Till.java:2: still calls `Cart::total` with 0 arguments";

/// A branch that breaks a call, after which the default branch has moved on.
fn branched() -> Sandbox {
    let sandbox = Sandbox::repository(SHOP);
    sandbox.git(["branch", "-M", "main"]);
    sandbox.git(["branch", "work"]);
    sandbox.write("src/Later.java", "class Later {}\n");
    sandbox.commit_all("Later");
    sandbox.git(["switch", "-q", "work"]);
    sandbox.write("src/Cart.java", BROKEN);
    sandbox.commit_all("Tax");
    sandbox
}

#[test]
fn the_change_starts_at_the_merge_base_with_the_default_branch() {
    let sandbox = branched();
    let report = sandbox.lexi(["diff", "--json"]).ok().json();
    let file = json!({"path": "src/Cart.java", "status": "modified", "formattingOnly": false, "test": false});
    assert_eq!(report["files"], json!([file]));
    assert_eq!(
        report["symbols"][0]["callers"],
        json!([{"path": "src/Till.java", "line": 2, "in": "Till::sum"}])
    );
    assert_eq!(report["findings"][0]["kind"], "broken-reference");
    assert_eq!(sandbox.lexi(["diff", "--tests"]).ok().stdout, "test/CartTest.java\n");

    sandbox.lexi(["diff", "HEAD"]).ok().says("Nothing has changed since HEAD.");
    sandbox.write("src/New.java", "class New {}\n");
    sandbox.lexi(["diff", "HEAD"]).ok().says("src/New.java: added `New`");
    sandbox.git(["switch", "-q", "main"]);
    assert_eq!(sandbox.lexi(["diff", "--rev", "work", "--json"]).ok().json(), report);
}

#[test]
fn only_the_kinds_that_the_config_names_fail() {
    let sandbox = branched();
    let warning = "::warning file=src/Till.java,line=2,title=lexi diff::still calls";
    sandbox.lexi(["diff", "--format", "github"]).ok().says(FINDING).says(warning);
    sandbox.write(".lexi/config.yaml", "diff: {fail_on: [cycle]}\n");
    sandbox.lexi(["diff"]).ok();
    sandbox.write(".lexi/config.yaml", "diff: {fail_on: [broken-reference]}\n");
    sandbox.lexi(["diff", "--format", "github"]).exits(1).says("::error file=src/Till.java");
    sandbox.lexi(["diff", "--json"]).exits(1);
}

#[test]
fn a_wrong_rule_is_an_error_with_its_place() {
    let sandbox = branched();
    for (rule, complaint) in [
        ("{from: src/, too: test/}", "did you mean `to`?"),
        ("{from: src/}", "missing field `to`"),
        ("{from: 'src/[', to: test/}", "unclosed character class"),
        ("{from: [], to: test/}", "at least one pattern"),
    ] {
        sandbox.write(".lexi/config.yaml", format!("diff:\n  boundaries:\n    - {rule}\n"));
        sandbox.lexi(["diff"]).exits(2).says(complaint).says("config.yaml:3:");
    }
    sandbox.write(".lexi/config.yaml", "diff: {boundaries: [{from: ./src, to: tset/}]}\n");
    let warnings = sandbox.lexi(["diff"]).ok().stderr;
    assert_eq!(warnings, "warning: no file matches `tset/` in `diff.boundaries`\n");
}

#[test]
fn a_description_that_the_change_outdates_is_a_finding() {
    let sandbox = Sandbox::repository(SHOP);
    sandbox.lexi(["describe", "src/Till.java", "--set", "Sums a cart."]).ok();
    sandbox.commit_all("Describe");
    sandbox.write("src/Till.java", "class Drawer { void open() {} }\n");
    sandbox.lexi(["diff", "HEAD"]).ok().says("src/Till.java: its written description");
    sandbox.commit_all("Drawer");
    sandbox.write("src/Cart.java", BROKEN);
    sandbox.lexi(["diff", "HEAD"]).ok().says("no findings");
}

#[test]
fn an_agent_and_a_pack_get_the_findings_too() {
    let sandbox = branched();
    let expected = sandbox.lexi(["diff"]).ok().stdout;
    assert_eq!(Client::start(&sandbox).call("diff", json!({})), Ok(expected));
    let pack = sandbox.lexi(["pack", "--since", "main", "--diff", "--stdout"]).ok().stdout;
    assert!(pack.lines().nth(1).unwrap().starts_with(&format!("finding: {FINDING}")), "{pack}");
}

#[test]
fn a_base_that_cannot_be_found_says_what_to_do() {
    let sandbox = Sandbox::repository(SHOP);
    sandbox.git(["branch", "-M", "develop"]);
    sandbox.lexi(["diff"]).exits(2).says("lexi diff develop");
    sandbox.lexi(["diff", "mian"]).exits(2).says("unknown revision `mian`");
    Sandbox::folder(SHOP).lexi(["diff"]).exits(2).says("needs a git repository");
}

#[test]
fn a_missing_git_is_not_taken_for_a_missing_merge_base() {
    let sandbox = branched();
    let mut without_git = sandbox.command(LEXI);
    without_git.env("PATH", sandbox.path("nowhere")).args(["diff", "main"]);
    sandbox.run(&mut without_git, b"").exits(2).says("cannot run git");

    sandbox.git(["checkout", "-q", "--orphan", "apart"]);
    sandbox.commit_all("Apart");
    sandbox.lexi(["diff", "main"]).exits(2).says("`main` has no history in common");
}
