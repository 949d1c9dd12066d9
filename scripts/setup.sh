# Sourced by run and test. It talks on standard error only, and leaves standard input alone.

# Compiling every module would take a minute, so each is compiled on first use, and must be kept.
unset PYTHONDONTWRITEBYTECODE

find_python() {
    for python in "${PYTHON:-python3}" python3.14 python3.13 python3.12 python3.11 python \
        "$root/.venv/bin/python"; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            return
        fi
    done
    echo "Error: Python 3.11 or later is needed. Install it, or name it: PYTHON=/path/to/python"
    exit 1
}

# set_up [EXTRA] installs into .venv, unless that is up to date. Every command pays for this
# check, so it starts no Python.
set_up() {
    # The folder counts too, since a virtual environment does not survive a move.
    wanted=$(echo "$root" | cat - "$root/pyproject.toml" "$root/scripts/constraints.txt" | cksum)
    installed=$(cat "$root/.venv/installed-${1:-run}" 2>/dev/null || true)
    if [ ! -x "$root/.venv/bin/python" ] || [ "$installed" != "$wanted" ]; then
        {
            find_python
            "$python" "$root/scripts/install.py" "$wanted" "$@"
        } >&2 </dev/null
    fi
}
