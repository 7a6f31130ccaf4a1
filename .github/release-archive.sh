#!/usr/bin/env bash
# release-archive.sh BINARY TARGET DIRECTORY
# Packs a built lexi with its man pages and completions into DIRECTORY, with a checksum, under the
# names that action/download.sh asks for. Run it from the root of the source.
set -euo pipefail

binary=$1 target=$2
mkdir -p "$3"
destination=$(cd "$3" && pwd)
version=$("$binary" --version)
name=lexi-${version#lexi }-$target
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT

mkdir -p "$staging/$name/"{man,completions}
cp "$binary" "$staging/$name"
find . -maxdepth 1 \( -name README.md -o -name 'LICENSE*' \) -exec cp {} "$staging/$name" \;
"$binary" completions --man "$staging/$name/man"
for shell in bash:lexi.bash zsh:_lexi fish:lexi.fish powershell:_lexi.ps1; do
  "$binary" completions "${shell%:*}" >"$staging/$name/completions/${shell#*:}"
done

cd "$destination"
tar -czf "$name.tar.gz" -C "$staging" "$name"
if command -v sha256sum >/dev/null; then sha256=(sha256sum); else sha256=(shasum -a 256); fi
"${sha256[@]}" "$name.tar.gz" >"$name.tar.gz.sha256"
