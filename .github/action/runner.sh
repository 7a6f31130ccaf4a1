# shellcheck shell=bash
# How the Action's scripts speak to the runner.

set_output() {
  printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"
}

# annotate LEVEL MESSAGE. Escaped, so that no input can start a workflow command of its own.
annotate() {
  local message=${2//'%'/%25}
  message=${message//$'\r'/%0D}
  printf '::%s::%s\n' "$1" "${message//$'\n'/%0A}"
}

fail() {
  annotate error "$1"
  exit 2
}

# A string value from the top of the Action's own Cargo.toml.
package_field() {
  sed -n "/^$1 = /{s/^[^\"]*\"\([^\"]*\)\".*/\1/p;q;}" "$GITHUB_ACTION_PATH/Cargo.toml"
}

# Git, with the Action's token to fall back on where the checkout kept no credentials.
git_with_token() {
  # shellcheck disable=SC2016 # The helper expands the token, which keeps it out of process lists.
  local helper='!f() { echo username=x-access-token; echo "password=$GH_TOKEN"; }; f'
  # The empty value drops the runner's own helpers, which might store the token.
  local key=credential.$GITHUB_SERVER_URL.helper
  git -c "$key=" -c "$key=$helper" "$@"
}

# Prints the id of a branch or commit of origin, after fetching it. A shallow clone stays shallow.
fetch_commit() {
  local options=(--quiet --no-tags --no-recurse-submodules)
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    options+=(--depth=1)
  fi
  git_with_token fetch "${options[@]}" -- origin "$1" && git rev-parse 'FETCH_HEAD^{commit}'
}
