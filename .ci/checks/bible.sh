# Drives the story bible in Chromium, and reads each export with a program that people would read it with.
need chromium graphviz
npm ci --no-audit --no-fund --silent
npm run --silent lint

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for setting in village academy revenge; do
  run="$work/$setting"
  "$BYGONES" generate "$setting" --seed 1 --budget 200 --out "$run" --quiet >/dev/null
  node .ci/bible/rename.js "$run"
  "$BYGONES" tell "$run" --format html,markdown,obsidian,dot,ink --quiet >/dev/null
  RUN="$run" node --test-reporter=spec .ci/bible/exports.js
  RUN="$run" node --test-reporter=spec .ci/bible/page.js
done
