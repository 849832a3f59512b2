# shellcheck shell=sh
# What the scripts in this folder share. Each starts at the top of the checkout, and keeps its work in $work.

# shellcheck disable=SC2034 # the scripts that read this file use these
{
    work=$(realpath -m "${CARGO_TARGET_DIR:-target}/dist")
    version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
    mingw=x86_64-w64-mingw32
}

fail() {
    echo "$*" >&2
    exit 1
}

# Installs those of the named Debian packages that are missing.
need() {
    command -v dpkg-query >/dev/null || fail "The downloads are built on Debian or Ubuntu: see docs/install.md."
    .ci/packages "$@"
}

# Runs a command, and shows its output only if it fails.
quietly() {
    log=$(mktemp)
    "$@" >"$log" 2>&1 || fail "$(tail -n 40 "$log"; rm "$log"; echo "This failed: $*")"
    rm "$log"
}
