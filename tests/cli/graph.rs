//! `lexi graph`, and the maps that `sync` keeps.

use crate::sandbox::Sandbox;

const APP: &str = r#"
--- package.json
{"name": "shop", "dependencies": {"react": "^19"}}
--- src/atoms/Button.tsx
export const Button = () => <button />;
--- src/pages/Home.tsx
import { Button } from "../atoms/Button";
export default function Home() { return <Button /> }
"#;

const USAGE: &str = "src/.ai/relationships/component-usage.toon";

#[test]
fn writes_the_maps_and_sums_them_up_from_any_folder() {
    for sandbox in [Sandbox::repository(APP), Sandbox::folder(APP)] {
        let run = sandbox.at("src/pages").lexi(["graph"]).ok();
        run.says(&format!("wrote {USAGE}")).says("2 components, 1 relationship\n");
        assert!(
            sandbox.read(USAGE).contains("\n  Button,src/atoms/Button.tsx,atom,react,\"\",Home\n")
        );
    }
}

#[test]
fn flags_choose_the_place_format_and_delimiter() {
    let sandbox = Sandbox::repository(APP);
    let outside = sandbox.at("..");
    let report =
        outside.lexi(["graph", "repo", "--format", "json", "--out", "maps", "--json"]).ok().json();
    assert_eq!(report["maps"][0]["statistics"]["components"], 2);
    assert!(outside.read("maps/index.json").starts_with("{\n  \"framework\": \"react\",\n"));
    assert!(!sandbox.exists("src/.ai"));

    sandbox.lexi(["graph", "--delimiter", r"\t", "--framework", "solid"]).ok();
    assert!(sandbox.read(USAGE).contains("\tatom\tsolid\t"));
}

#[test]
fn a_diagram_of_one_folder_shows_its_neighbours() {
    let run = Sandbox::repository(APP).lexi(["graph", "src/atoms", "--format", "mermaid"]).ok();
    assert_eq!(run.stdout, "flowchart LR\n  c0[\"Button\"]\n  c1[[\"Home\"]]\n  c1 --> c0\n");
}

#[test]
fn a_broken_file_is_a_warning() {
    let sandbox = Sandbox::repository(APP);
    sandbox
        .write("src/Bad.tsx", "import { Button } from './atoms/Button';\nconst A = <Button /> = ;");
    let run = sandbox.lexi(["graph"]).ok();
    run.says("warning: src/Bad.tsx has a syntax error").says("3 components, 2 relationships");
}

#[test]
fn what_cannot_be_mapped_is_an_error() {
    let sandbox = Sandbox::repository("--- App.tsx\nexport default () => <p />;\n--- docs/a.md\n");
    sandbox.lexi(["graph"]).exits(2).says("--framework");
    sandbox.lexi(["graph", "docs", "--framework", "vue"]).exits(2).says("found no components");
    sandbox.lexi(["graph", "--framework", "ember"]).exits(2).says("svelte");
    sandbox.lexi(["graph", "missing"]).exits(2).says("missing");
    sandbox.lexi(["graph", "App.tsx"]).exits(2).says("not a folder");
    sandbox.lexi(["graph", "--framework", "react"]).ok().says("wrote .ai/index.toon");
}

#[test]
fn a_file_of_the_users_is_not_replaced() {
    let sandbox = Sandbox::repository(APP);
    sandbox.write("out/index.json", "{\"mine\": true}");
    sandbox.lexi(["graph", "--format", "json", "--out", "out"]).exits(2).says("index.json");
    assert_eq!(sandbox.read("out/index.json"), "{\"mine\": true}");
    assert!(!sandbox.exists("out/relationships"));
}

#[test]
fn only_an_edited_map_is_copied_before_it_is_replaced() {
    for sandbox in [Sandbox::repository(APP), Sandbox::folder(APP)] {
        sandbox.lexi(["graph"]).ok();
        assert_eq!(sandbox.lexi(["graph", "--delimiter", "pipe"]).ok().stderr, "");
        sandbox.write(USAGE, "mine");
        sandbox.lexi(["graph"]).ok().says("a copy is at");
    }
}

#[test]
fn sync_keeps_the_same_maps_and_follows_a_moved_edge() {
    let sandbox = Sandbox::repository(&format!("{APP}--- .lexi/config.yaml\n"));
    sandbox.lexi(["sync"]).ok();
    sandbox.commit_all("Index");
    sandbox.write("src/Scratch.tsx", "export default () => <p />;");
    sandbox.lexi(["graph"]).ok();
    assert_eq!(sandbox.git(["status", "--short"]), "?? src/Scratch.tsx\n");

    sandbox.write("src/atoms/Button.ts", "export { default as Button } from '../Scratch';");
    sandbox.git(["add", "-A"]);
    sandbox.lexi(["check"]).exits(1).says(USAGE);
    sandbox.lexi(["sync"]).ok();
    assert!(sandbox.read(USAGE).contains("page,react,Scratch,"));
    sandbox.lexi(["check", "--full"]).ok();
}
