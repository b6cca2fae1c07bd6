# Compares the README's story with a real one, and audits runs from their files alone with the reference checker.
runs=$(mktemp -d)
trap 'rm -rf "$runs"' EXIT
"$BYGONES" generate village --seed 1 --out "$runs/readme" --quiet >/dev/null
python3 - README.md "$runs/readme/cast.json" <<'PYTHON'
import json, sys

readme = open(sys.argv[1], encoding="utf-8").read().splitlines()
quoted = " ".join(line[2:] for line in readme if line.startswith("> ") and not line.startswith("> **"))
cast = json.load(open(sys.argv[2], encoding="utf-8"))
first = next(one for one in cast["characters"] if one["id"] == cast["featured"][0])
told = " ".join(sentence["text"] for sentence in first["backstory"])
assert quoted == told, f"the README should quote: {told}"
PYTHON

[ -x "$SHARED/tools/audit-run" ] || { echo "skipped: there is no reference checker in $SHARED"; exit; }
for setting in revenge territorial-war; do
  "$BYGONES" generate "$setting" --seed 1 --out "$runs/$setting" --quiet >/dev/null
  "$SHARED/tools/audit-run" "$runs/$setting"
done
for setting in village haven badlands station noir academy; do
  "$BYGONES" generate "$setting" --seed 1 --strict --out "$runs/$setting" --quiet >/dev/null
  "$SHARED/tools/audit-run" "$runs/$setting" --prose --stories | tee "$runs/$setting.txt"
done
median=$(grep -oP 'median \K\d+' "$runs/village.txt")
[ "$median" -ge 80 ] || { echo "the village's median story has $median words, under 80"; exit 1; }

# A cast of 200 needs a larger town.
echo '{ "world": { "rules": "society", "width": 34, "height": 34, "founders": 150 }, "cast": { "size": 200, "among": "living" }, "goals": [] }' >"$runs/town.json"
"$BYGONES" generate "$runs/town.json" --from "$runs/village" --seed 1 --out "$runs/town" --quiet >/dev/null
"$SHARED/tools/audit-run" "$runs/town" --prose --stories

for case in "$SHARED"/cases/{names,they,prose}-*; do
  "$case/check"
done
