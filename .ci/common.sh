# Sourced by the scripts in this folder.

# Programs that the scripts install. Other accounts must be able to read them.
TOOLS=/opt/optlab-ci
SCRATCH=$(mktemp -d /tmp/optlab-ci.XXXXXX)
chmod 755 "$SCRATCH"
accounts=()

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }
fail() { echo "FAIL: $*" >&2; exit 1; }

# conda_env NAME PIN... makes $TOOLS/NAME hold those packages.
conda_env() {
  local dir=$TOOLS/$1
  shift
  [ "$(cat "$dir/pins" 2>/dev/null)" != "$*" ] || return 0
  rm -rf "$dir"
  micromamba create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge "$@"
  echo "$*" >"$dir/pins"
}

# add_account NAME creates an account with an empty home folder, until the script ends.
add_account() {
  useradd --no-create-home --home-dir "$SCRATCH/$1" --shell /bin/bash "$1"
  accounts+=("$1")
  install -d -m 700 -o "$1" -g "$1" "$SCRATCH/$1"
}

processes_of() { ps -u "$1" -o pid=,stat=,args= | awk '$2 !~ /^Z/' || true; }

# wait_for WHAT SECONDS COMMAND... waits until the command succeeds.
wait_for() {
  local what=$1 deadline=$((SECONDS + $2))
  shift 2
  until "$@"; do
    [ "$SECONDS" -lt "$deadline" ] || fail "gave up waiting for $what"
    sleep 0.2
  done
}

idle() { [ -z "$(processes_of "$1")" ]; }

# A script may define stop, to end what it started as root.
stop() { :; }

clean_up() {
  local status=$? account pid
  [ "$status" = 0 ] || tail -n 30 "$SCRATCH"/*.log 2>/dev/null || true
  stop || true
  for account in "${accounts[@]}"; do
    for pid in $(processes_of "$account" | awk '{print $1}'); do kill -KILL "$pid" 2>/dev/null || true; done
    userdel --force "$account" 2>/dev/null || true
  done
  rm -rf "$SCRATCH"
}
trap clean_up EXIT
trap 'exit 130' INT TERM
