# Drives the story bible in Chromium, with hostile names.
need chromium
. .ci/node.sh
npm run --silent lint

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for setting in village academy revenge; do
  run="$work/$setting"
  "$BYGONES" generate "$setting" --seed 1 --budget 200 --out "$run" --quiet >/dev/null
  node .ci/bible/rename.js "$run"
  "$BYGONES" tell "$run" --quiet >/dev/null
  RUN="$run" node --test-reporter=spec .ci/bible/page.js
done

echo '{ "world": { "rules": "society", "years": 2500 }, "goals": [{ "archetype": "feud", "at_least": 1 }], "cast": { "among": "living" } }' >"$work/long.json"
"$BYGONES" generate "$work/long.json" --from benches/engine/society.json --budget 1 --seed 1 --out "$work/long" --quiet >/dev/null
RUN="$work/long" node --test-reporter=spec .ci/bible/long.js
