//! Telling hand edits from stale text, and getting them back.

use super::*;

const FOREIGN: &str = "
--- pay/.aindex
# pay/

Where the money is.

## Files

| File | Tokens | Description |
|------|--------|-------------|
| `cards.py` | 999 | Card payments. |
| `gone.py` | 1 | No longer there. |
--- .aindex
# Notes

Not an index at all.
";

/// What `--adopt` wrote, as `path: text`.
fn adopt(repo: &Sandbox, paths: &[&str]) -> Vec<String> {
    let report = repo.lexi(["describe", "--adopt", "--json"].iter().chain(paths)).ok().json();
    let line = |it: &serde_json::Value| format!("{}: {}", it["path"], it["text"]).replace('"', "");
    report["written"].as_array().unwrap().iter().map(line).collect()
}

fn edit_by_hand(repo: &Sandbox) {
    replace(repo, "pay/.aindex", "| Charges cards.", "| Mine.");
}

#[track_caller]
fn assert_only_the_edit_is_adopted(repo: &Sandbox) {
    let adopted = adopt(repo, &[]);
    assert!(adopted.len() == 1 && adopted[0].starts_with("pay/cards.py: Mine."), "{adopted:?}");
    repo.lexi(["sync"]).ok();
    assert!(repo.read("pay/.aindex").contains("| Mine."));
    assert_eq!(adopt(repo, &[]), [""; 0]);
}

#[test]
fn a_hand_edit_is_adopted_and_the_stale_row_beside_it_is_not() {
    for has_state in [true, false] {
        let repo = indexed();
        edit_by_hand(&repo);
        replace(&repo, "pay/cards.py", "pass", "return 1 + 1");
        replace(&repo, "pay/invoices.py", "Sends invoices", "Posts all the bills");
        if !has_state {
            std::fs::remove_dir_all(repo.path(".git/lexi")).unwrap();
        }
        assert_only_the_edit_is_adopted(&repo);
    }
}

#[test]
fn an_edit_that_sync_replaced_comes_back_from_its_copy_or_from_head() {
    for is_committed in [false, true] {
        let repo = indexed();
        edit_by_hand(&repo);
        if is_committed {
            repo.commit_all("Edit");
        }
        repo.lexi(["sync"]).ok().says("--adopt");
        assert_only_the_edit_is_adopted(&repo);
        set(&repo, "pay/cards.py", "Newer.");
        assert_eq!(adopt(&repo, &[]), [""; 0]);
    }
}

#[test]
fn a_staged_edit_that_a_hook_replaced_comes_back() {
    let repo = indexed();
    edit_by_hand(&repo);
    repo.git(["add", "-A"]);
    repo.lexi(["sync", "--staged"]).ok().says("--adopt");
    repo.commit_all("Edit");
    assert_only_the_edit_is_adopted(&repo);
}

#[test]
fn a_new_written_description_is_not_taken_for_a_hand_edit() {
    let repo = indexed();
    repo.git(["clone", "-q", ".", "../clone"]);
    for repo in [repo.at("../clone"), repo] {
        set(&repo, "pay/cards.py", "Takes money.");
        assert_eq!(repo.lexi(["sync"]).ok().stderr, "");
    }
}

#[test]
fn an_edit_replaces_a_written_description_but_an_unsynced_one_stays() {
    let repo = indexed();
    set(&repo, "pay/cards.py", "Charges cards.");
    set(&repo, "pay/invoices.py", "First.");
    repo.lexi(["sync"]).ok();
    edit_by_hand(&repo);
    assert_only_the_edit_is_adopted(&repo);
    set(&repo, "pay/invoices.py", "Second.");
    assert_eq!(adopt(&repo, &[]), [""; 0]);
}

#[test]
fn a_committed_text_whose_file_changed_is_adopted_only_by_name() {
    let repo = indexed();
    edit_by_hand(&repo);
    replace(&repo, "pay/cards.py", "pass", "return 1 + 1");
    repo.commit_all("Edit both");
    repo.lexi(["describe", "--adopt"])
        .ok()
        .says("may only be stale")
        .says("No description changed");
    assert_eq!(adopt(&repo, &["pay/cards.py"]).len(), 1);
}

#[test]
fn another_tools_indexes_are_adopted_whatever_their_counts() {
    let repo = Sandbox::repository(&format!("{PROJECT}{}", FOREIGN.trim_start()));
    repo.lexi(["describe", "--adopt", "--dry-run"]).ok().says(".aindex is not an index");
    assert_eq!(adopt(&repo, &[]), ["pay: Where the money is.", "pay/cards.py: Card payments."]);
}
