# Installs the packaged crate with the `lm` feature. It must run the main job alone in an empty folder; a tiny random
# GPT-2 must agree with its NumPy twin, and distilgpt2 with figures from PyTorch.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cargo package --locked --no-verify --allow-dirty --quiet
mkdir "$work/crate" "$work/empty"
tar -xzf "$(ls -t target/package/*.crate | head -n 1)" -C "$work/crate" --strip-components 1
# Only candle's speed matters here, and the tests' libraries are reused, which saves minutes.
speed=(--config profile.dev.package.bygones.opt-level=0)
for library in candle-core candle-nn gemm gemm-common gemm-f32; do
  speed+=(--config "profile.dev.package.$library.opt-level=2" --config "profile.dev.package.$library.debug-assertions=false")
done
cargo install --quiet --locked --debug --features lm "${speed[@]}" --path "$work/crate" --target-dir target --root "$work"

(cd "$work/empty" && env -i ../bin/bygones generate village --seed 1 --budget 40 --quiet >/dev/null)
test -s "$work/empty/runs/village/index.html"
(cd "$work/empty" && env -i ../bin/bygones list | grep paper-quick)

. .ci/python.sh
python .ci/quests/tiny.py "$work/bin/bygones"
python .ci/quests/distilgpt2.py "$work/bin/bygones" "$SHARED/data/quests"
