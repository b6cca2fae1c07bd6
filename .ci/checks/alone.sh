# The binary needs no file beside it: the main job runs in an empty folder, with an empty environment.
empty=$(mktemp -d)
trap 'rm -rf "$empty"' EXIT
cd "$empty"
env -i "$BYGONES" generate village --seed 1 --strict --quiet >/dev/null
test -s runs/village/index.html
env -i "$BYGONES" experiment paper-quick --dry-run
# The README's story is what this command gives.
python3 - "$OLDPWD/README.md" runs/village/cast.json <<'PYTHON'
import json, sys

readme = open(sys.argv[1], encoding="utf-8").read().splitlines()
quoted = " ".join(line[2:] for line in readme if line.startswith("> ") and not line.startswith("> **"))
cast = json.load(open(sys.argv[2], encoding="utf-8"))
first = next(one for one in cast["characters"] if one["id"] == cast["featured"][0])
told = " ".join(sentence["text"] for sentence in first["backstory"])
assert quoted == told, f"the README should quote: {told}"
PYTHON
