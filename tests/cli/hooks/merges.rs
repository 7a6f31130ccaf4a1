//! Merges, rebases and picks, where git runs the driver and no pre-commit hook.

use super::*;

/// `main` and `topic` change neighbouring rows, and both add the same directory.
fn diverged(workflow: &str) -> Sandbox {
    let repo = initialized(workflow);
    git(&repo, "switch -qc topic");
    commit_function(&repo, "src/cart.py", "remove");
    commit_function(&repo, "lib/ship.py", "ship");
    git(&repo, "switch -q main");
    commit_function(&repo, "src/pay.py", "refund");
    commit_function(&repo, "lib/tax.py", "tax");
    repo
}

/// `topic` has a commit whose indexes are stale, as from a teammate without hooks.
fn with_stale_topic() -> Sandbox {
    let repo = initialized("commit");
    git(&repo, "switch -qc topic");
    extend(&repo, "lib/ship.py", "ship");
    git(&repo, "add lib");
    git(&repo, "commit -qm Ship --no-verify");
    git(&repo, "switch -q main");
    commit_function(&repo, "src/pay.py", "refund");
    repo
}

/// Runs one of the commands that a message puts in backticks.
fn follow(repo: &Sandbox, message: &str, start: &str) {
    let command = message.split('`').find(|part| part.starts_with(start)).unwrap();
    repo.run(repo.command("sh").args(["-c", command]), b"").ok();
}

#[test]
fn outputs_never_conflict() {
    let ways = [
        "merge topic",
        "rebase topic",
        "rebase --apply topic",
        "cherry-pick main..topic",
        "pull --rebase . topic",
    ];
    for (workflow, way) in ["commit", "local"].iter().flat_map(|w| ways.map(|way| (*w, way))) {
        let repo = diverged(workflow);
        git(&repo, way);
        // Rows are exact. The summary of a directory that both sides changed may wait, staged.
        if workflow == "commit" {
            let index = repo.git(["show", "HEAD:lib/.aindex"]);
            assert!(index.contains("ship.py") && index.contains("tax.py"), "{way}: {index}");
            repo.try_git(["commit", "-qm", "Mend", "--no-verify"]);
        }
        assert_settled(&repo, workflow);
    }
}

#[test]
fn maps_merge_by_structure() {
    let repo = Sandbox::repository(
        "--- package.json\n{\"dependencies\": {\"react\": \"19\"}}\n\
         --- .lexi/config.yaml\ngraph: {formats: [toon, json]}\n\
         --- src/Button.jsx\nexport const Button = () => <button />;\n",
    );
    let repo = initialize(repo, "commit");
    git(&repo, "branch topic");
    for (branch, name) in [("topic", "Card"), ("main", "Cart")] {
        git(&repo, &format!("switch -q {branch}"));
        let import = "import { Button } from './Button';";
        repo.write(
            format!("src/{name}.jsx"),
            format!("{import}\nexport const {name} = () => <Button />;"),
        );
        repo.commit_all(name);
    }
    git(&repo, "merge -q topic");
    assert!(
        git(&repo, "show HEAD:src/.ai/relationships/component-usage.toon")
            .stdout
            .contains("Card Cart")
    );
    assert!(!changes(&repo).contains(".ai/"), "{}", changes(&repo));
}

#[test]
fn written_descriptions_conflict_only_where_people_disagree() {
    let repo = initialized("commit");
    let describe_on = |branch: &str, path, text| {
        git(&repo, &format!("switch -q {branch}"));
        repo.lexi(["describe", path, "--set", text]).ok();
        repo.commit_all("Describe");
    };
    git(&repo, "branch topic");
    describe_on("topic", "src/cart.py", "What the customer means to buy.");
    describe_on("main", "src/pay.py", "Takes the money.");
    git(&repo, "merge -q topic");
    let index = git(&repo, "show HEAD:src/.aindex").stdout;
    assert!(index.contains("means to buy") && index.contains("Takes the money"), "{index}");
    repo.commit_all("Mend");

    describe_on("topic", "src/cart.py", "A basket.");
    describe_on("main", "src/cart.py", "A trolley.");
    repo.try_git(["merge", "topic"]).exits(1);
    let conflicted = repo.read(".lexi/descriptions.yaml");
    assert!(["<<<<<<<", "A basket.", "A trolley."].iter().all(|text| conflicted.contains(text)));
}

#[test]
fn edits_to_one_file_on_both_sides_merge_to_a_fresh_commit() {
    let repo = initialized("commit");
    let lines: Vec<String> = (0..20).map(|number| format!("    step({number})\n")).collect();
    let source = |first: &str, last: &str| format!("def run():\n{first}{}{last}", lines.concat());
    repo.write("src/job.py", source("", ""));
    repo.commit_all("Job");
    git(&repo, "switch -qc topic");
    repo.write("src/job.py", source("    start(now)\n", ""));
    repo.commit_all("Start");
    git(&repo, "switch -q main");
    repo.write("src/job.py", source("", "    stop(later, please)\n"));
    repo.commit_all("Stop");
    assert_eq!(git(&repo, "merge -q topic").stderr, "");
    assert_settled(&repo, "commit");
}

#[test]
fn what_is_left_stale_is_staged_with_a_way_to_commit_or_drop_it() {
    for way in ["merge -q topic", "rebase -q topic", "cherry-pick topic"] {
        let repo = with_stale_topic();
        let message = git(&repo, way).stderr;
        assert_eq!(message.lines().count(), 1, "{way}: {message}");
        assert!(changes(&repo).contains("A  lib/.aindex"), "{way}");
        follow(&repo, &message, "git commit");
        assert_settled(&repo, "commit");
    }
    let repo = with_stale_topic();
    let message = git(&repo, "merge -q topic").stderr;
    follow(&repo.at("docs"), &message, "git restore");
    assert_eq!(changes(&repo), "");
}

#[test]
fn notify_only_says_so() {
    let repo = with_stale_topic();
    let config = repo.read(".lexi/config.yaml") + "hooks:\n  after_merge: notify\n";
    repo.write(".lexi/config.yaml", config);
    repo.commit_all("Notify");
    git(&repo, "merge -q topic").says("stale").says("lexi sync");
    assert_eq!(changes(&repo), "");
}

#[test]
fn a_squash_is_mended_by_its_commit() {
    let repo = with_stale_topic();
    assert!(!git(&repo, "merge -q --squash topic").stderr.contains("lexi"));
    git(&repo, "commit -qm Squash");
    assert_settled(&repo, "commit");
}

#[test]
fn a_revert_is_mended() {
    let repo = initialized("commit");
    extend(&repo, "lib/ship.py", "ship");
    git(&repo, "add lib");
    git(&repo, "commit -qm Ship --no-verify");
    commit_function(&repo, "src/pay.py", "refund");
    git(&repo, "revert --no-edit HEAD~").says("staged");
    repo.lexi(["check", "--staged", "--full"]).ok();
}

#[test]
fn nothing_changes_in_the_middle_of_a_rebase() {
    let repo = with_stale_topic();
    git(&repo, "switch -q topic");
    repo.try_git(["rebase", "-q", "--exec", "false", "main"]).exits(1);
    extend(&repo, "lib/ship.py", "track");
    git(&repo, "commit -qa --amend --no-edit");
    assert_eq!((changes(&repo).as_str(), repo.exists("lib/.aindex")), ("", false));
    git(&repo, "rebase --continue").says("staged");
    repo.lexi(["check", "--staged", "--full"]).ok();
}

#[test]
fn an_autostash_comes_back_after_the_mending() {
    let repo = with_stale_topic();
    extend(&repo, "src/cart.py", "unfinished");
    git(&repo, "rebase -q --autostash topic");
    assert!(changes(&repo).contains(" M src/cart.py"));
    repo.lexi(["check", "--staged", "--full"]).ok();
}

#[test]
fn a_conflict_in_a_source_is_the_only_conflict() {
    let repo = diverged("commit");
    commit_function(&repo, "src/cart.py", "clear");
    repo.try_git(["merge", "topic"]).exits(1);
    assert_eq!(git(&repo, "diff --name-only --diff-filter=U").stdout, "src/cart.py\n");
    repo.lexi(["sync", "--staged"]).exits(2).says("src/cart.py");
    git(&repo, "checkout --theirs src/cart.py");
    repo.commit_all("Merge");
    assert_settled(&repo, "commit");
}

#[test]
fn sync_resolves_the_index_of_a_directory_that_one_side_removed() {
    let repo = initialized("commit");
    git(&repo, "switch -qc topic");
    git(&repo, "rm -q docs/guide.md");
    repo.commit_all("Remove the docs");
    git(&repo, "switch -q main");
    commit_function(&repo, "docs/build.py", "build");
    repo.try_git(["merge", "topic"]).exits(1).says("docs/.aindex");
    repo.lexi(["sync", "--staged"]).ok();
    git(&repo, "commit -q --no-edit");
    assert_settled(&repo, "commit");
}

#[test]
fn committed_conflict_markers_cause_no_further_conflict() {
    let repo = diverged("commit");
    repo.write("src/.aindex", "<<<<<<< ours\n# src/\n=======\n>>>>>>> theirs\n");
    git(&repo, "commit -qam Markers --no-verify");
    git(&repo, "merge -q topic");
    repo.lexi(["check", "--staged", "--full"]).ok();
}

#[test]
fn rounded_counts_stay_rounded() {
    let repo = Sandbox::repository("--- .lexi/config.yaml\ntokens: {digits: 1}\n");
    let index = |tokens| {
        let file = lexi::aindex::FileEntry { name: "a".into(), tokens, description: "A.".into() };
        let directory_name = "src/".into();
        lexi::aindex::Index { directory_name, files: vec![file], ..Default::default() }.render()
    };
    for (name, tokens) in [("base", 90), ("ours", 200), ("theirs", 100)] {
        repo.write(name, index(tokens));
    }
    repo.lexi(["merge-driver", "base", "ours", "theirs", "src/.aindex"]).ok();
    assert_eq!(repo.read("ours"), index(200));
}

#[test]
fn a_file_that_is_not_an_output_is_merged_by_git() {
    let repo = initialized("commit");
    let notes = ".ai/relationships/notes.json";
    let commit_notes = |text: &str| {
        repo.write(notes, text);
        repo.commit_all("Notes");
    };
    commit_notes("1\n2\n3\n4\n5\n");
    git(&repo, "switch -qc topic");
    commit_notes("one\n2\n3\n4\n5\n");
    git(&repo, "switch -q main");
    commit_notes("1\n2\n3\n4\nfive\n");
    git(&repo, "merge -q topic");
    assert_eq!(repo.read(notes), "one\n2\n3\n4\nfive\n");
}

#[test]
fn a_summary_that_a_merge_left_stale_is_no_hand_edit() {
    let repo = initialized("commit");
    git(&repo, "switch -qc topic");
    commit_function(&repo, "src/ship.py", "ship");
    git(&repo, "switch -q main");
    commit_function(&repo, "src/tax.py", "tax");
    follow(&repo, &git(&repo, "merge -q topic").stderr, "git restore");
    assert_eq!(repo.lexi(["check"]).exits(1).says("src changed").stderr, "");
    repo.lexi(["describe", "--adopt"]).ok().says("No description changed.");
}
