#!/usr/bin/env bash
# Runs examples/octal-member.game for each code on standard input, under GNU parallel, and prints one table.
# Run it again with the same folder to resume: only the codes without a result for these HEAPS and this program are run.
# Each job has LIMIT of time and MEMORY. Further arguments go to parallel. The status is 1 if a code has no result.
#
#   printf '0.%s\n' {0..7}{0..7}{0..7} | examples/sweep.sh survey > survey.csv
set -euo pipefail

folder=${1:?usage: sweep.sh FOLDER [ARGUMENTS FOR PARALLEL...] < codes}
shift
export SPRAGUE=${SPRAGUE:-sprague} HEAPS=${HEAPS:-2000} LIMIT=${LIMIT:-60s} MEMORY=${MEMORY:-1G}
member=$(dirname "$0")/octal-member.game
results=$folder/heaps-$HEAPS
export member results

# One code a line, however the list was saved: without a byte-order mark, blanks or empty lines.
codes=$(tr '\r' '\n' | LC_ALL=C sed -E $'s/^\xef\xbb\xbf//; s/^[[:space:]]+//; s/[[:space:]]+$//; /^$/d')
[ -n "$codes" ] || { echo "there are no codes on standard input" >&2; exit 2; }
if wrong=$(LC_ALL=C grep -a -m 1 -vE '^[[:xdigit:].]+$' <<< "$codes"); then
  echo "\"$wrong\" is no code: give one a line, such as 0.77" >&2
  exit 2
fi

# The checksums of a program and of the files that it names, as `import` and `read` do.
checksums() {
  local name path seen
  cksum < "$1"
  [[ $1 == *.game ]] || return 0
  { grep -ao '"[^"]*"' "$1" || true; } | tr -d '"' | while read -r name; do
    [[ $name == /* ]] && path=$name || path=$(dirname "$1")/$name
    for seen; do [ ! "$path" -ef "$seen" ] || continue 2; done
    [ ! -f "$path" ] || checksums "$path" "$@"
  done
}
program=$(checksums "$member")
if [ -d "$results" ] && ! cmp -s - "$results/checksums" <<< "$program"; then
  old=$(mktemp -d "$folder/old-XXXXXX")
  mv "$results" "$old"
  echo "the results so far are not known to come from $member as it is now: they have moved to $old" >&2
fi
mkdir -p "$results"
[ -f "$results/checksums" ] || echo "$program" > "$results/checksums"

# A result gets its name only once it is whole, so a killed job leaves none and is run again.
job='"$SPRAGUE" --json --threads 1 --timeout "$LIMIT" --max-memory "$MEMORY" \
  --set code=\"{}\" --set heaps="$HEAPS" "$member" \
  > "$results"/{}.part 2> "$results"/{}.errors && mv "$results"/{}.part "$results"/{}.json'
status=0
awk '!seen[$0]++' <<< "$codes" | while read -r code; do [ -f "$results/$code.json" ] || echo "$code"; done |
  parallel --joblog "+$folder/jobs.log" "$@" "$job" || status=1

if [ "$(checksums "$member")" != "$program" ]; then
  rm "$results/checksums"
  echo "$member changed during the sweep, so the results may be of either version: run the sweep again" >&2
  exit 1
fi

echo '"code","period","preperiod","proved"'
while read -r code; do
  if [ -f "$results/$code.json" ]; then
    sed -E 's/.*"values":\[([^]]*)\].*/\1/; s/null//g' "$results/$code.json"
  else
    echo "\"$code\",,,\"unfinished\""
    status=1
  fi
done <<< "$codes"
[ "$status" -eq 0 ] || echo "some jobs failed or reached a limit: see $folder/jobs.log and $results/*.errors" >&2
exit "$status"
