# Type-checks for Windows and macOS, runs the Windows program under wine, and lints the release workflow.
need wine wine64 gcc-mingw-w64-x86-64-win32
. .ci/toolchains.sh
(conda_tool actionlint actionlint shellcheck && actionlint)

for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
  (
    rust_for $target
    # The build scripts of ring and mimalloc need the platform's own C compiler. A check links nothing, so they are passed over.
    links=$(cargo metadata --locked --format-version=1 | grep -o '"links":"ring_core[^"]*' | cut -d'"' -f4)
    cargo clippy --locked --quiet --target $target -p bygones -p bygones-c \
      --config "target.$target.$links.rustc-link-lib=[]" --config "target.$target.mimalloc.rustc-link-lib=[]" -- -D warnings
  )
done

target=x86_64-pc-windows-gnu
if ! rustup target add $target 2>/dev/null; then
  echo "wine is skipped: rustup cannot add $target"
  exit
fi
cargo build --locked --quiet --target $target
root=$PWD work=$(mktemp -d)
export WINEPREFIX="$work/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
trap 'wineserver -k || true; rm -rf "$work"' EXIT
cd "$work"
cp "$root/target/$target/debug/bygones.exe" .
x86_64-w64-mingw32-gcc -Wall -Werror "$root/.ci/windows/hold.c" -o hold.exe
x86_64-w64-mingw32-gcc -Wall -Werror -shared "$root/.ci/windows/bcryptprimitives.c" -o bcryptprimitives.dll
wineboot --init 2>/dev/null

requests="$root/.ci/fronts/requests.jsonl"
cmp <(wine bygones.exe serve <"$requests") <("$BYGONES" serve <"$requests")
wine bygones.exe generate village --seed 1 --format csv,obsidian --out 'my run' -q | grep 'bygones tell "my run"'
"$BYGONES" generate village --seed 1 --format csv,obsidian --out linux -q >/dev/null
diff -r 'my run' linux

# hold FILE SECONDS: has it open as Excel would, until the time is up or `release` is called.
hold() { exec 7< <(wine hold.exe "$@") && read -r -u 7; }
release() { touch release && cat <&7 && rm release; }
retell() { echo "{ \"title\": \"$1\" }" >'my run/edits.json' && wine bygones.exe tell 'my run' --words "$2" -q 2>said >/dev/null; }

hold 'my run/cast.json' 2 && retell Scanned 60 && grep -q Scanned 'my run/cast.json' && release || exit 1
hold 'my run/sentences.csv' 600 && retell Excel 80 && grep 'sentences.csv: is in use' said && release || exit 1
grep -q Excel 'my run/cast.json' && ! cmp -s 'my run/sentences.csv' 'my run/sentences.new.csv' || exit 1
hold 'my run/cast.json' 600 && ! retell Held 90 && grep 'close it in the program' said && release || exit 1
wine bygones.exe tell 'my run' -q >/dev/null && grep -q Held 'my run/cast.json' || exit 1

wine bygones.exe evolve revenge --seed 1 --search random --budget 10000000 --out busy -q &
until [ -e busy/checkpoint.json ] || ! kill -0 $!; do sleep 0.1; done
! wine bygones.exe evolve revenge --seed 1 --budget 40 --out busy --force 2>said && grep 'another bygones' said
