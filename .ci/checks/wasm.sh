# The pure engine: it has no dependency on an operating system, its example runs, and as WebAssembly, whose pointers
# have 32 bits, it answers a table of requests with the same bytes as the command. The requests and replies must also
# fit their schema.
if cargo tree --locked --no-default-features --edges normal --prefix none | grep -E '^(clap|ureq|calamine|ctrlc|indicatif|rayon|getrandom) '; then
  echo "the pure engine depends on the crates above"
  exit 1
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cargo run --locked --quiet --no-default-features --config profile.dev.package.bygones.opt-level=0 --example village | tee "$work/example"
grep -q '^> ' "$work/example"

(
  target=wasm32-unknown-unknown
  if ! [ -d "$(rustc --print target-libdir --target $target)" ] && ! rustup target add $target 2>/dev/null; then
    [ -x target/wasm-rust/bin/cargo ] || micromamba create -q -y -p "$PWD/target/wasm-rust" -c conda-forge rust=1.96 rust-std-$target=1.96
    export PATH="$PWD/target/wasm-rust/bin:$PATH"
  fi
  cp Cargo.lock .ci/wasm/
  cargo build --quiet --manifest-path .ci/wasm/Cargo.toml --target $target --target-dir target/wasm
)
rustfmt --check --edition 2024 .ci/wasm/lib.rs
requests="$PWD/.ci/wasm/requests.jsonl"
node .ci/wasm/serve.js target/wasm/wasm32-unknown-unknown/debug/bygones_wasm_check.wasm <"$requests" >"$work/wasm"
mkdir "$work/empty"
(cd "$work/empty" && "$BYGONES" serve <"$requests" >"$work/native")
cmp "$work/wasm" "$work/native"

. .ci/python.sh
ruff check --no-cache --line-length 120 .ci/wasm
mypy --strict --cache-dir=/dev/null .ci/wasm
python .ci/wasm/fits_schema.py "$requests" "$work/native" <("$BYGONES" schema request)
