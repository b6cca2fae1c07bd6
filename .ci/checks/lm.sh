# The `lm` feature: a tiny random GPT-2 against its NumPy twin, and distilgpt2 against figures from PyTorch.
. .ci/quests/tools.sh
scratch=$(mktemp -d)
# The build below takes the default binary's place, and later checks need that one.
cp -p "$BYGONES" "$scratch/default"
trap 'mv -f "$scratch/default" "$BYGONES"; rm -rf "$scratch"' EXIT
# Only candle's speed matters here, so this crate is left unoptimized, which saves minutes.
cargo build --locked --release --features lm --config profile.release.package.bygones.opt-level=0
mv "$BYGONES" "$scratch/bygones"
python .ci/quests/tiny.py "$scratch/bygones"
python .ci/quests/distilgpt2.py "$scratch/bygones" "$SHARED/data/quests"
