#!/usr/bin/env bash
# Builds lexi from the Action's own source into INSTALL_DIRECTORY.
set -euo pipefail
# shellcheck source=.github/action/runner.sh
source "$(dirname "$0")/runner.sh"

# The Rust settings of the repository that is being checked are not meant for lexi.
cd "$GITHUB_ACTION_PATH"
unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS CARGO_BUILD_TARGET

if command -v rustup >/dev/null; then
  RUSTUP_TOOLCHAIN=$(package_field rust-version)
  export RUSTUP_TOOLCHAIN
  rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
fi
command -v cargo >/dev/null ||
  fail "Building lexi needs Rust. Install it in an earlier step, or use a released version of this Action."

root=$RUNNER_TEMP/lexi-build
cargo install --locked --force --path . --root "$root" --target-dir "$root/target"
cp "$root"/bin/lexi* "$INSTALL_DIRECTORY"
