# Written descriptions, which `lexi sync` puts in the indexes in place of derived ones.
# Edit them here or with `lexi describe`. A line `path: text` is a whole entry.

benches/:
  text: Benchmarks beside peers, and checks of accuracy on real repositories.
  by: person
  fingerprint: v1-d-0e9ce913d061

tests/:
  text: Tests that drive the program and the real git, and the TOON conformance test.
  by: person
  fingerprint: v1-d-e1be0de8ed1c
