# Every figure of `compare` against R's, where the reference cases are at hand.
if [ ! -x "$SHARED/tools/check-reference" ]; then
  echo "skipped: no reference cases in $SHARED"
  exit 0
fi
need python3
"$SHARED/tools/check-reference" stats "$BYGONES"
