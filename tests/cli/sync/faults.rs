//! Bad input, damage and races: a clear error, nothing lost, and the next run right.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use insta::assert_snapshot;

use super::{files, indexed, indexes};
use crate::sandbox::{LEXI, Sandbox};

/// Many directories, none indexed yet.
fn wide() -> Sandbox {
    let repo = Sandbox::repository("");
    (0..80).for_each(|number| {
        repo.write(format!("d{number}/a.py"), format!("def f{number}(): pass\n"))
    });
    repo.commit_all("Add");
    repo
}

#[test]
fn a_bad_config_or_revision_is_an_error_that_changes_nothing() {
    let repo = indexed();
    let before = indexes(&repo);
    repo.write("docs/guide.md", "# Other\n");
    repo.lexi(["sync", "--since", "nope"]).exits(2).says("unknown revision `nope`");
    repo.lexi(["check", "--rev=--all"]).exits(2).says("unknown revision `--all`");
    repo.write(".lexi/config.yaml", "exclude: ['a{b']\n");
    repo.lexi(["sync"]).exits(2).says("`exclude`").says("a{b");
    repo.write(".lexi/config.yaml", "name: shop\ntokens:\n  encodng: cl100k_base\n");
    assert_snapshot!(repo.lexi(["sync"]), @r"
    [stderr]
    error: .lexi/config.yaml: tokens: unknown field `encodng`, expected `encoding` or `digits`
       ╭─[.lexi/config.yaml:3:3]
     2 │ tokens:
     3 │   encodng: cl100k_base
       ·   ───┬───
       ·      ╰── here
       ╰────
      help: did you mean `encoding`?
    [exit 2]
    ");
    assert_eq!(indexes(&repo), before);
}

#[test]
fn an_output_that_cannot_be_written_leaves_the_others_whole() {
    let repo = indexed();
    let expected = files(&repo);
    fs::remove_file(repo.path("docs/.aindex")).unwrap();
    fs::create_dir(repo.path("docs/.aindex")).unwrap();
    repo.lexi(["sync"]).exits(2).says("cannot write").says("docs/.aindex");
    fs::remove_dir(repo.path("docs/.aindex")).unwrap();
    repo.lexi(["sync"]).ok();
    assert_eq!(files(&repo), expected);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_tears_nothing() {
    let repo = indexed();
    repo.write("docs/guide.md", "# Other\n");
    let before = files(&repo);
    // With no room for any file, every write fails as on a full disk.
    let script = "trap '' XFSZ; ulimit -f 0; exec lexi sync";
    repo.run(repo.command("sh").args(["-c", script]), b"").exits(2).says("cannot write");
    assert_eq!(files(&repo), before);
    repo.lexi(["sync"]).ok();
    repo.lexi(["check", "--full"]).ok();
}

#[cfg(unix)]
#[test]
fn outputs_have_ordinary_modes() {
    let repo = indexed();
    let permissions = |path| fs::metadata(repo.path(path)).unwrap().permissions();
    assert_eq!(permissions(".aindex"), permissions("Cargo.toml"));
}

#[test]
fn a_hand_edit_is_copied_before_it_is_replaced() {
    let repo = indexed();
    let derived = repo.read("src/pay/.aindex");
    let edited = derived.replace("| Charges cards", "| Bills people");
    repo.write("src/pay/.aindex", &edited);
    let run = repo.lexi(["sync"]).ok().says("lexi describe --adopt");
    let copy = run.stderr.split("a copy is at $HOME/repo/").nth(1).unwrap().trim();
    assert_eq!((repo.read(copy), repo.read("src/pay/.aindex")), (edited, derived));

    // What lexi wrote itself needs no copy, committed or not.
    for words in ["One", "Two words"] {
        repo.write("docs/guide.md", format!("# {words}\n"));
        assert_eq!(repo.lexi(["sync"]).ok().stderr, "");
    }
}

#[test]
fn a_damaged_cache_and_state_are_rebuilt() {
    let repo = indexed();
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().step_by(7).for_each(|byte| *byte ^= 1),
        Vec::clear,
    ];
    for damage in damages {
        let local = repo.at(".git/lexi");
        for (path, mut bytes) in files(&local) {
            damage(&mut bytes);
            local.write(path, bytes);
        }
        let report = repo.lexi(["sync", "--json"]).ok().json();
        assert_eq!((&report["filesRead"], &report["updated"]), (&4.into(), &serde_json::json!([])));
    }
}

#[test]
fn eight_syncs_at_once_agree() {
    let repo = wide();
    let start = |_| repo.command(LEXI).args(["sync", "--staged", "-q"]).spawn().unwrap();
    for mut child in [(); 8].map(start) {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(
        repo.git(["status", "--porcelain"]).lines().filter(|line| line.starts_with("A  ")).count(),
        81
    );
    assert_eq!(files(&repo).len(), 80 + 81);
    repo.lexi(["check", "--full"]).ok();
}

#[test]
fn a_kill_at_any_moment_leaves_no_torn_or_stray_file() {
    let repo = wide();
    let started = Instant::now();
    repo.lexi(["sync"]).ok();
    let (whole_run, expected) = (started.elapsed(), files(&repo));
    for tenth in 0..12 {
        repo.lexi(["clean"]).ok();
        let mut child = repo.command(LEXI).arg("sync").stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_secs_f64(
            whole_run.as_secs_f64() * f64::from(tenth) / 10.0,
        ));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(files(&repo).iter().all(|(path, bytes)| expected.get(path) == Some(bytes)));
        assert_eq!(repo.lexi(["sync"]).ok().stderr, "");
        assert_eq!(files(&repo), expected);
    }
}
