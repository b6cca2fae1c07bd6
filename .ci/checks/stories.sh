# Audits generated runs from their files alone, with the shared checker.
[ -x "$SHARED/tools/audit-run" ] || { echo "no shared checker: skipped"; exit; }
runs=$(mktemp -d)
trap 'rm -rf "$runs"' EXIT
for setting in revenge territorial-war haven badlands; do
  "$BYGONES" generate "$setting" --seed 1 --out "$runs/$setting" --quiet >/dev/null
  "$SHARED/tools/audit-run" "$runs/$setting"
done
for setting in village station; do
  "$BYGONES" generate "$setting" --seed 1 --strict --out "$runs/$setting" --quiet >/dev/null
  "$SHARED/tools/audit-run" "$runs/$setting" --prose
done
