# Lints the peer benchmarks. Building and running them takes too long for CI.
. .ci/python.sh
cd benches/peers
ruff check --no-cache .
ruff format --check --no-cache .
mypy --cache-dir=/dev/null .
rustfmt --check --edition 2024 examples/*.rs examples/*/main.rs
