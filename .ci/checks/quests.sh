# The quest pipeline against the published quests, where they are at hand.
. .ci/python.sh
ruff check --no-cache --line-length 120 .ci/quests
mypy --strict --cache-dir=/dev/null .ci/quests
if [ -d "$SHARED/data/quests" ]; then
  python .ci/quests/published.py "$BYGONES" "$SHARED/data/quests"
else
  echo "skipped: the published quests are not here"
fi
