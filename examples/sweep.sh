#!/usr/bin/env bash
# Runs examples/octal-member.game for each code on standard input, under GNU parallel, and prints one table.
# Run it again with the same folder to resume: only the codes without a result for these HEAPS are run.
# Further arguments go to parallel.
#
#   printf '0.%s\n' {0..7}{0..7}{0..7} | examples/sweep.sh survey > survey.csv
set -euo pipefail

folder=${1:?usage: sweep.sh FOLDER [ARGUMENTS FOR PARALLEL...] < codes}
shift
export SPRAGUE=${SPRAGUE:-sprague} HEAPS=${HEAPS:-2000} LIMIT=${LIMIT:-60s}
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
mkdir -p "$results"

# A result gets its name only once it is whole, so a killed job leaves none and is run again.
job='"$SPRAGUE" --json --threads 1 --timeout "$LIMIT" --set code=\"{}\" --set heaps="$HEAPS" "$member" \
  > "$results"/{}.part 2> "$results"/{}.errors && mv "$results"/{}.part "$results"/{}.json'
awk '!seen[$0]++' <<< "$codes" | while read -r code; do [ -f "$results/$code.json" ] || echo "$code"; done |
  parallel --joblog "+$folder/jobs.log" "$@" "$job" ||
  echo "some jobs failed or ran out of time: see $folder/jobs.log" >&2

echo '"code","period","preperiod","proved"'
while read -r code; do
  if [ -f "$results/$code.json" ]; then
    sed -E 's/.*"values":\[([^]]*)\].*/\1/; s/null//g' "$results/$code.json"
  else
    echo "\"$code\",,,\"unfinished\""
  fi
done <<< "$codes"
