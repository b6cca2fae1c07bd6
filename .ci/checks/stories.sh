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

# A town is as sound after 1,000 random quests and deeds as it was when it was made.
python3 - "$BYGONES" "$runs" <<'PYTHON'
import json, random, subprocess, sys

program, runs = sys.argv[1:]
for setting in ("village", "noir"):
    command = [program, "direct", "serve", f"{runs}/{setting}", "--seed", "1", "--relax"]
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
    def send(op, **fields):
        print(json.dumps({"op": op, **fields}), file=server.stdin, flush=True)
        return json.loads(server.stdout.readline())
    draw, done = random.Random(1), 0
    while done < 1000:
        quest, other = (send("quest", quest=id)["quest"] for id in draw.sample(send("status")["open"], 2))
        action = draw.choice("kill wound quarrel cheat steal rescue befriend lend reconcile court marry give reveal".split())
        deed = {"action": action, "subject": draw.choice(["player", other["giver"]]), "object": quest["giver"]}
        done += send("deed", deed=deed)["ok"] if done % 3 == 0 else send("complete", quest=quest["id"], choice=draw.choice(quest["choices"])["id"])["ok"]
        if draw.random() < 0.2:
            assert send("advance", years=0.25)["ok"]
    assert send("branch")["ok"] and send("store", path=f"{runs}/played-{setting}")["ok"]
    server.stdin.close()
    assert server.wait() == 0
PYTHON
for run in "$runs"/played-*; do
  "$SHARED/tools/audit-run" "$run"
done
