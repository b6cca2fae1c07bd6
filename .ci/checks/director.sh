# The example client passes its linter and type checker and plays both example pools, and the drama manager meets
# its targets for closeness and variety.
. .ci/python.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

ruff check --no-cache --line-length 120 examples/director_client.py
mypy --strict --cache-dir "$work/mypy" examples/director_client.py
for pool in examples/lantern-ford.json examples/lantern-ford.csv; do
  python3 examples/director_client.py "$pool" nocturnal --program "$BYGONES" | tee "$work/played"
  [ "$(grep -c '; took ' "$work/played")" = 4 ]
done

for plan in table-2 table-3 players; do
  "$BYGONES" experiment "director-$plan" --dry-run >/dev/null
done
"$BYGONES" experiment director-variety --quiet --out "$work/variety" >/dev/null
python3 - "$work/variety/results.csv" <<'PYTHON'
import csv, statistics, sys

rows = [row for row in csv.DictReader(open(sys.argv[1], encoding="utf-8-sig")) if row["pool"] == "random"]
def mean(measure, variety):
    return statistics.mean(float(row[measure]) for row in rows if float(row["variety"]) == variety)
print(f"default: {mean('ratio', 0.65):.2f} times the five nearest, diversity {mean('diversity', 0.65):.2f}")
assert mean("ratio", 0.65) <= 1.5 and mean("diversity", 0.65) >= 0.6 and mean("ratio", 0) < 1 + 1e-9
PYTHON
