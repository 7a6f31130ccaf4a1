//! Unusual repositories and histories, under each workflow.

use super::*;

const WORKFLOWS: [&str; 3] = ["commit", "main", "local"];

/// A clone made with `options`, set up as a teammate would.
fn clone(origin: &Sandbox, options: &str) -> Sandbox {
    git(origin, "config uploadpack.allowFilter true");
    let url = format!("file://{}", origin.root.display());
    origin.git(["clone", "-q"].into_iter().chain(options.split(' ')).chain([&url, "../clone"]));
    let clone = origin.at("../clone");
    clone.lexi(["hooks", "install"]).ok();
    clone
}

/// Whether the installed git is new enough for `git init OPTION`.
fn can_init(repo: &Sandbox, option: &str) -> bool {
    repo.try_git(["init", "-q", option]).code == 0
}

#[test]
fn the_first_commit_of_each_kind_of_repository() {
    for option in ["--template=", "--object-format=sha256", "--ref-format=reftable"] {
        for workflow in WORKFLOWS {
            let repo = Sandbox::folder(FIXTURE);
            if !can_init(&repo, option) {
                continue;
            }
            let repo = initialize(repo, workflow);
            assert_settled(&repo, workflow);
            commit_function(&repo, "src/cart.py", "remove");
            assert_settled(&repo, workflow);
        }
    }
}

#[test]
fn a_detached_head_and_an_indexed_commit_that_is_gone() {
    for workflow in WORKFLOWS {
        let repo = initialized(workflow);
        git(&repo, "switch -q --detach");
        commit_function(&repo, "src/cart.py", "remove");
        commit_function(&repo, "lib/ship.py", "ship");
        assert_settled(&repo, workflow);
        git(&repo, "-c core.hooksPath=/dev/null switch -q main");
        git(&repo, "reflog expire --expire=now --all");
        git(&repo, "gc -q --prune=now");
        commit_function(&repo, "src/pay.py", "refund");
        assert_settled(&repo, workflow);
    }
}

#[test]
fn shallow_partial_and_autocrlf_clones() {
    for options in ["--depth=1", "--filter=blob:none", "-c core.autocrlf=true"] {
        for workflow in WORKFLOWS {
            let clone = clone(&initialized(workflow), options);
            clone.write("src/ship.py", "def ship():\r\n    return 1\r\n");
            git(&clone, "add src");
            assert_eq!(git(&clone, "commit -qm Ship").stderr, "", "{options}");
            assert_settled(&clone, workflow);
        }
    }
}

#[test]
fn a_sparse_checkout_keeps_what_is_not_on_disk() {
    for index in ["--no-sparse-index", "--sparse-index"] {
        for workflow in WORKFLOWS {
            let clone = clone(&initialized(workflow), "--filter=blob:none --sparse");
            git(&clone, &format!("sparse-checkout set {index} src"));
            commit_function(&clone, "src/cart.py", "remove");
            if workflow == "local" {
                assert!(clone.read(".lexi/index/.aindex").contains("docs/"));
            } else {
                assert!(git(&clone, "show HEAD:docs/.aindex").stdout.contains("guide.md"));
            }
            assert_settled(&clone, workflow);
            assert!(!clone.exists("docs"));
        }
    }
}

#[test]
fn a_split_index_a_submodule_and_an_lfs_pointer() {
    for workflow in WORKFLOWS {
        let repo = initialized(workflow);
        git(&repo, "update-index --split-index");
        git(&repo, "clone -q . ../library");
        git(&repo, "submodule -q add ../library library");
        let pointer = format!("oid sha256:{}\nsize 12\n", "a".repeat(64));
        repo.write("logo.png", format!("version https://git-lfs.github.com/spec/v1\n{pointer}"));
        repo.commit_all("Add both");
        assert_settled(&repo, workflow);
    }
}

#[test]
fn renames_and_a_file_replaced_by_a_directory() {
    for workflow in WORKFLOWS {
        let repo = initialized(workflow);
        git(&repo, "mv src app");
        git(&repo, "mv README.md Readme.md");
        git(&repo, "rm -q docs/guide.md");
        commit_function(&repo, "docs/guide.md/build.py", "build");
        assert_settled(&repo, workflow);
    }
}

#[test]
fn a_file_edited_synced_and_restored() {
    for workflow in ["commit", "local"] {
        let repo = initialized(workflow);
        extend(&repo, "src/cart.py", "remove");
        repo.lexi(["sync"]).ok();
        git(&repo, "restore src/cart.py");
        commit_function(&repo, "docs/build.py", "build");
        assert_settled(&repo, workflow);
    }
}

#[test]
fn a_linked_worktree_shares_the_hooks() {
    for workflow in WORKFLOWS {
        let repo = initialized(workflow);
        git(&repo, "worktree add -q ../linked");
        let linked = repo.at("../linked");
        assert_eq!(linked.lexi(["hooks", "install", "--json"]).ok().json()["changed"], false);
        extend(&linked, "src/cart.py", "remove");
        git(&linked, "commit -qm Remove src/cart.py");
        assert_settled(&linked, workflow);
        assert_settled(&repo, workflow);
    }
}

#[test]
fn two_commits_at_once_in_two_worktrees() {
    let repo = initialized("commit");
    git(&repo, "worktree add -q ../linked");
    let worktrees = [repo.at("../linked"), repo];
    let running = worktrees.each_ref().map(|worktree| {
        extend(worktree, "src/cart.py", "remove");
        worktree.command("git").args(["commit", "-qam", "Remove"]).spawn().unwrap()
    });
    for (worktree, mut commit) in worktrees.iter().zip(running) {
        assert!(commit.wait().unwrap().success());
        assert_settled(worktree, "commit");
    }
}
