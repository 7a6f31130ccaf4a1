//! `lexi init`.

use crate::sandbox::Sandbox;

const FIXTURE: &str = r#"
--- package.json
{"name": "@shop/web", "version": "1.0.0"}
--- src/cart.js
export function add() {}
--- src/pay/card.js
export function charge() {}
"#;

#[test]
fn init_sets_everything_up_and_a_second_run_changes_nothing() {
    let repo = Sandbox::repository(FIXTURE);
    insta::assert_snapshot!(repo.at("src").lexi(["init"]), @r#"
    Created .lexi/config.yaml.
    Created .gitattributes.
    Added 3 outputs:
          2  src/
          1  ./
    Installed hooks in .git/hooks (pre-commit, post-commit, post-merge, post-rewrite), and the merge driver.
    [stderr]
    hint: to keep indexes out of the npm tarball of package.json, give it a `files` list that ends with "!**/.aindex" and "!**/.ai"
    Next, review and commit these files. Each other clone needs `lexi hooks install` once.
    [exit 0]
    "#);
    assert!(repo.read(".lexi/config.yaml").contains("name: web\n"));
    repo.git(["commit", "-qam", "Add indexes"]);
    repo.lexi(["check", "--rev", "HEAD", "--full"]).ok();
    let attributes = repo.git(["check-attr", "merge", "linguist-generated", "--", "src/.aindex"]);
    assert_eq!(attributes, "src/.aindex: merge: lexi\nsrc/.aindex: linguist-generated: set\n");

    let again = repo.lexi(["init", "--json"]).ok().json();
    assert_eq!((&again["files"], &again["outputs"]), (&serde_json::json!([]), &0.into()));
    assert_eq!(repo.git(["status", "--porcelain"]), "");
}

#[test]
fn a_tracked_file_that_init_extends_needs_commit_all() {
    let repo = Sandbox::repository(&format!("{FIXTURE}--- .gitattributes\n*.png binary\n"));
    repo.lexi(["init"]).ok().says("commit these files, with `git commit -a`.");
    repo.git(["commit", "-qam", "Add indexes"]);
    assert_eq!(repo.git(["status", "--porcelain"]), "");
}

#[test]
fn a_dry_run_reports_the_same_and_writes_nothing() {
    let repo = Sandbox::repository(&format!("{FIXTURE}--- .github/dependabot.yml\n"));
    let flags = ["init", "--json", "--layout", "mirror", "--agents-md", "--github-workflow"];
    let planned = repo.lexi(flags.into_iter().chain(["--dry-run"])).ok().json();
    assert_eq!(repo.git(["status", "--porcelain", "--ignored"]), "");
    assert!(!repo.exists(".git/hooks/pre-commit"));
    let done = repo.lexi(flags).ok().json();
    for key in ["files", "outputs", "directories", "layout"] {
        assert_eq!(planned[key], done[key], "{key}");
    }
}

#[test]
fn an_existing_config_keeps_its_text() {
    let config = "# Ours.\nname: Shop  # the brand\nexclude: [src/pay/]\n";
    let repo = Sandbox::repository(&format!("{FIXTURE}--- .lexi/config.yaml\n{config}"));
    repo.write(".gitattributes", "*.png binary");
    repo.lexi(["init", "--digits", "2"]).ok();
    assert_eq!(
        repo.read(".lexi/config.yaml"),
        format!("{config}revision: 2\ntokens:\n  digits: 2\n")
    );
    assert!(repo.read(".gitattributes").starts_with("*.png binary\n"));
    assert!(!repo.exists("src/pay/.aindex"));
}

#[test]
fn a_bad_config_or_a_symlink_stops_init_before_it_writes() {
    let repo = Sandbox::repository(&format!("{FIXTURE}--- .lexi/config.yaml\nlayuot: mirror\n"));
    repo.lexi(["init"]).exits(2).says("did you mean `layout`?");
    repo.write(".lexi/config.yaml", "");
    repo.lexi(["init", "--workflow", "local", "--layout", "beside"]).exits(2).says("mirror");
    repo.lexi(["init", "--workflow", "local", "--github-workflow"]).exits(2).says("local");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("CLAUDE.md", repo.path("AGENTS.md")).unwrap();
        repo.lexi(["init", "--agents-md"]).exits(2).says("AGENTS.md");
    }
    assert_eq!(repo.read(".lexi/config.yaml"), "");
    assert!(!repo.exists(".aindex") && !repo.exists(".gitattributes"));
}

#[test]
fn workflows_can_be_changed_in_any_order() {
    let repo = Sandbox::repository(FIXTURE);
    for workflow in ["commit", "local", "main", "local", "commit"] {
        repo.lexi(["init", "--workflow", workflow]).ok();
        repo.commit_all(workflow);
        repo.lexi(["check", "--full"]).ok();
        assert_eq!(repo.git(["ls-files"]).contains(".aindex"), workflow != "local");
        assert_eq!(repo.exists(".lexi/index/.aindex"), workflow == "local");
        assert_eq!(repo.exists(".git/hooks/pre-commit"), workflow == "commit");
        assert_eq!(repo.exists(".git/hooks/post-checkout"), workflow == "local");
        assert_eq!(repo.git(["status", "--porcelain"]), "");
    }
}

#[test]
fn the_main_workflow_pins_its_branch_and_syncs_there() {
    let repo = Sandbox::repository(FIXTURE);
    repo.git(["branch", "-m", "release/#1"]);
    repo.lexi(["init", "--github-workflow"]).ok();
    repo.lexi(["init", "--workflow", "main", "--github-workflow"]).ok();
    assert!(repo.read(".lexi/config.yaml").contains("branch: \"release/#1\"\n"));
    let workflow: serde_json::Value =
        serde_yaml::from_str(&repo.read(".github/workflows/lexi.yml")).unwrap();
    assert_eq!(workflow["on"], serde_json::json!({"push": {"branches": ["release/#1"]}}));
    assert_eq!(workflow["jobs"]["lexi"]["steps"][1]["with"]["mode"], "sync");
}

#[test]
fn extras_are_written_only_on_request_and_spare_the_users_text() {
    let repo = Sandbox::repository(&format!("{FIXTURE}--- AGENTS.md\n# Rules\n"));
    repo.git(["remote", "add", "origin", "git@github.com:example/shop.git"]);
    repo.lexi(["init", "--no-hooks"]).ok().says("merge button").says("--team");
    assert_eq!(repo.read("AGENTS.md"), "# Rules\n");
    assert!(!repo.exists(".github") && !repo.exists(".git/hooks/pre-commit"));

    repo.write(".github/workflows/lexi.yml", "name: Mine\n");
    for _ in 0..2 {
        repo.lexi(["init", "--agents-md", "--github-workflow"]).ok().says("is there already");
    }
    let agents = repo.read("AGENTS.md");
    assert!(agents.starts_with("# Rules\n\n<!-- lexi: begin -->\n"), "{agents}");
    assert_eq!(agents.matches("lexi: begin").count(), 1);
    assert_eq!(repo.read(".github/workflows/lexi.yml"), "name: Mine\n");
}

#[test]
fn an_xcode_project_gets_the_mirror() {
    let repo = Sandbox::repository("--- App.xcodeproj/project.pbxproj\n--- App/Main.swift\n");
    repo.lexi(["init"]).ok().says("Xcode");
    assert!(repo.exists(".lexi/index/App/.aindex") && !repo.exists("App/.aindex"));
}

#[test]
fn a_plain_folder_gets_a_config_and_indexes() {
    let folder = Sandbox::folder(FIXTURE);
    folder.lexi(["init"]).ok().says("not a git repository");
    folder.lexi(["check"]).ok();
    assert!(folder.exists("src/pay/.aindex") && !folder.exists(".gitattributes"));
}

#[test]
fn before_the_first_commit_every_file_is_indexed() {
    let repo = Sandbox::folder(FIXTURE);
    repo.git(["init", "-q"]);
    repo.lexi(["init"]).ok();
    assert!(repo.exists("src/pay/.aindex"));
    repo.lexi(["check", "--full"]).ok();
}

#[test]
fn untracked_files_are_indexed_only_on_request() {
    let repo = Sandbox::repository(FIXTURE);
    repo.write("notes/plan.md", "# Plan\n");
    repo.lexi(["init"]).ok().says("--untracked");
    assert!(!repo.exists("notes/.aindex"));
    repo.lexi(["init", "--untracked"]).ok();
    assert!(repo.exists("notes/.aindex"));
}

#[test]
fn descriptions_in_indexes_from_another_tool_are_kept() {
    let description = "What the customer means to buy.";
    let row = lexi::aindex::FileEntry {
        name: "cart.js".into(),
        tokens: 1,
        description: description.into(),
    };
    let index = lexi::aindex::Index {
        directory_name: "src/".into(),
        files: vec![row],
        ..Default::default()
    };
    let repo = Sandbox::repository(&format!("{FIXTURE}--- src/.aindex\n{}", index.render()));
    repo.lexi(["init", "--dry-run"]).ok().says("Would create .lexi/descriptions.yaml");
    assert!(!repo.exists(".lexi"));
    repo.lexi(["init"]).ok();
    repo.git(["commit", "-qam", "Add lexi"]);
    assert!(repo.git(["show", "HEAD:src/.aindex"]).contains(description));
    repo.lexi(["check", "--rev", "HEAD", "--full"]).ok();
}
