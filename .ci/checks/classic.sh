# The classic world's mean counts agree with those of other implementations.
if [ -x "$SHARED/tools/check-reference" ]; then
  "$SHARED/tools/check-reference" classic "$BYGONES"
else
  echo "skipped: there is no reference data in $SHARED"
fi
