//! Every way of making a commit.

use super::*;

#[test]
fn a_commit_is_fresh_and_silent() {
    for workflow in ["commit", "main", "local"] {
        let repo = initialized(workflow);
        extend(&repo, "src/new/ship.py", "ship");
        git(&repo, "add src");
        assert_eq!(git(&repo.at("docs"), "commit -qm Ship").stderr, "");
        let committed = git(&repo, "show --name-only --format=").stdout;
        assert_eq!(committed.contains("src/new/.aindex"), workflow == "commit");
        assert_settled(&repo, workflow);
    }
}

#[test]
fn commit_all_amend_and_deletion_are_fresh() {
    for workflow in ["commit", "local"] {
        let repo = initialized(workflow);
        extend(&repo, "src/cart.py", "remove");
        git(&repo, "commit -qam Remove");
        assert_settled(&repo, workflow);
        extend(&repo, "src/pay.py", "refund");
        git(&repo, "commit -qa --amend --no-edit");
        assert_settled(&repo, workflow);
        git(&repo, "rm -q docs/guide.md");
        git(&repo, "commit -qm Delete");
        assert_settled(&repo, workflow);
        assert!(!repo.exists("docs"));
    }
}

#[test]
fn half_a_file_is_indexed_as_staged_and_the_rest_is_untouched() {
    let repo = initialized("commit");
    extend(&repo, "src/cart.py", "staged_half");
    git(&repo, "add src/cart.py");
    extend(&repo, "src/cart.py", "unstaged_half");
    repo.write("src/scratch.txt", "notes");
    let on_disk = repo.read("src/cart.py");
    git(&repo, "commit -qm Half");
    assert_head_fresh(&repo);
    assert_eq!(repo.read("src/cart.py"), on_disk);
    assert_eq!(changes(&repo), " M src/cart.py\n?? src/scratch.txt\n");
}

#[test]
fn a_commit_of_named_paths_leaves_only_the_other_work_staged() {
    let repo = initialized("commit");
    extend(&repo, "src/[id]/ship.py", "ship");
    extend(&repo, "src/pay.py", "refund");
    git(&repo, "add src");
    git(&repo, "rm -q docs/guide.md");
    git(&repo, "--literal-pathspecs commit -qm Ship src/[id]/ship.py docs/guide.md");
    assert_head_fresh(&repo);
    assert_eq!(changes(&repo), "M  src/pay.py\n");
    git(&repo, "commit -qm Refund");
    assert_settled(&repo, "commit");
}

#[test]
fn an_abandoned_commit_does_not_spoil_the_next() {
    let repo = initialized("commit");
    extend(&repo, "src/cart.py", "remove");
    repo.try_git(["commit", "-m", "", "src/cart.py"]).exits(1);
    git(&repo, "restore src/cart.py");
    extend(&repo, "docs/build.py", "build");
    git(&repo, "add docs");
    git(&repo, "commit -qm Build");
    assert_head_fresh(&repo);
    assert_eq!(git(&repo, "diff --cached --name-only").stdout, "");
}

#[test]
fn an_error_is_explained_and_the_commit_goes_through() {
    let repo = initialized("commit");
    repo.write(".lexi/config.yaml", "layuot: mirror\n");
    let run = git(&repo, "commit -qam Typo").says("did you mean `layout`?").says("lexi sync");
    assert_eq!(run.stderr.matches("did you mean").count(), 1, "{run}");
    assert_eq!(changes(&repo), "");
}

#[test]
fn hooks_of_another_output_revision_only_warn() {
    for revision in ["revision: 0", "revision: 999"] {
        let repo = initialized("commit");
        repo.write(".lexi/config.yaml", revision);
        extend(&repo, "src/cart.py", "remove");
        git(&repo, "commit -qam Remove").says("output revision");
        let committed = git(&repo, "show --name-only --format=").stdout;
        assert_eq!(committed, ".lexi/config.yaml\nsrc/cart.py\n");
        assert_eq!(changes(&repo), "");
    }
}

#[test]
fn a_branch_from_before_lexi_is_left_alone() {
    for workflow in ["commit", "local"] {
        let repo = initialized(workflow);
        git(&repo, "switch -qc old HEAD~");
        extend(&repo, "src/cart.py", "remove");
        assert_eq!(git(&repo, "commit -qam Remove").stderr, "");
        assert_eq!(changes(&repo), "");
        assert!(!git(&repo, "ls-files").stdout.contains(".aindex"));
    }
}

#[test]
fn local_indexes_follow_a_checkout() {
    let repo = initialized("local");
    git(&repo, "switch -qc topic");
    commit_function(&repo, "lib/ship.py", "ship");
    assert!(repo.exists(".lexi/index/lib/.aindex"));
    git(&repo, "switch -q main");
    assert!(!repo.exists(".lexi/index/lib"));
    assert_settled(&repo, "local");
}

/// The framework sets unstaged work aside as a patch, which it can't put back over a changed index.
#[test]
fn inside_the_pre_commit_framework_outputs_are_written_but_not_staged() {
    let repo = initialized("commit");
    let run = || {
        let mut command = repo.command(crate::sandbox::LEXI);
        repo.run(command.args(["hooks", "run", "pre-commit"]).env("PRE_COMMIT", "1"), b"")
    };
    extend(&repo, "src/cart.py", "remove");
    git(&repo, "add src");
    let advice = run().exits(1).stderr;
    assert_eq!(git(&repo, "diff --cached --name-only").stdout, "src/cart.py\n");
    repo.run(repo.command("sh").args(["-c", advice.split('`').nth(1).unwrap()]), b"").ok();
    run().ok();
    git(&repo, "commit -qm Remove --no-verify");
    assert_settled(&repo, "commit");
}

#[test]
fn a_staged_edit_to_an_index_is_kept_even_if_its_file_changed_too() {
    let repo = initialized("commit");
    let edited = repo.read("src/.aindex").replace("| Function `add(item)`.", "| Fills carts.");
    repo.write("src/.aindex", edited);
    extend(&repo, "src/cart.py", "remove");
    git(&repo, "commit -qam Remove").says("src/.aindex had content that no commit holds");
    assert_settled(&repo, "commit");
    repo.lexi(["describe", "--adopt", "src/cart.py"]).ok().says("src/cart.py: Fills carts.");
}

#[test]
fn a_file_that_only_has_the_name_of_a_map_is_left_alone() {
    let repo = initialized("commit");
    repo.write(".ai/index.toon", "mine: 1\n");
    repo.commit_all("Add notes");
    assert_settled(&repo, "commit");
    repo.lexi(["clean"]).ok().says("lexi hooks uninstall");
    assert_eq!(repo.read(".ai/index.toon"), "mine: 1\n");
}
