# Lints the peer benchmarks. Building and running them takes too long for CI.
venv=$(mktemp -d)
trap 'rm -rf "$venv"' EXIT
python3 -m venv "$venv" 2>/dev/null || { need python3-venv && python3 -m venv "$venv"; }
"$venv/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0
cd benches/peers
"$venv/bin/ruff" check --no-cache .
"$venv/bin/ruff" format --check --no-cache .
"$venv/bin/mypy" --cache-dir "$venv/cache" .
rustfmt --check --edition 2024 src/bin/*.rs src/bin/*/main.rs
