# Sourced by run and test. `set_up` makes .venv with the pinned versions, unless it is up to date.
# It talks on standard error only, and leaves standard input to the command.

find_python() {
    for python in "${PYTHON:-python3}" python3.14 python3.13 python3.12 python3.11 python; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            return
        fi
    done
    echo "Error: Python 3.11 or later is needed. Install it, or name it: PYTHON=/path/to/python"
    exit 1
}

# set_up NAME EXTRAS
set_up() {
    stamp="$root/.venv/installed-$1"
    # The folder counts too, since a virtual environment does not survive a move.
    wanted=$(echo "$root" | cat - "$root/pyproject.toml" "$root/scripts/constraints.txt" | cksum)
    if [ ! -x "$root/.venv/bin/python" ] || [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        {
            echo "Installing into $root/.venv. This happens once, and takes a few minutes."
            if [ "$(cat "$root/.venv/folder" 2>/dev/null || echo "$root")" != "$root" ]; then
                rm -r "$root/.venv"
            fi
            if ! "$root/.venv/bin/python" -m pip --version >/dev/null 2>&1; then
                find_python
                "$python" -m venv --clear "$root/.venv"
            fi
            echo "$root" >"$root/.venv/folder"
            (cd "$root" && .venv/bin/python -m pip install -c scripts/constraints.txt -e ".$2")
            echo "$wanted" | tee "$root/.venv/installed-run" >"$stamp"
        } >&2 </dev/null
    fi
}
