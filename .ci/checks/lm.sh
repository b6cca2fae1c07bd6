# The `lm` feature: a tiny random GPT-2 against its NumPy twin, and distilgpt2 against figures from PyTorch.
. .ci/quests/tools.sh
python .ci/quests/tiny.py "$BYGONES"
python .ci/quests/distilgpt2.py "$BYGONES" "$SHARED/data/quests"
