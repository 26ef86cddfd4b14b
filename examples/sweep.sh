#!/usr/bin/env bash
# Runs examples/octal-member.game for each code on standard input, under GNU parallel, and prints one table.
# Run it again with the same folder and the same codes to resume. Further arguments go to parallel.
#
#   printf '0.%s\n' {0..7}{0..7}{0..7} | examples/sweep.sh survey > survey.csv
set -euo pipefail

folder=${1:?usage: sweep.sh FOLDER [ARGUMENTS FOR PARALLEL...] < codes}
shift
export SPRAGUE=${SPRAGUE:-sprague} HEAPS=${HEAPS:-2000} LIMIT=${LIMIT:-60s} folder
member=$(dirname "$0")/octal-member.game
export member

mkdir -p "$folder"
cat > "$folder/codes"

# A result gets its name only once it is whole, so a killed job leaves none and a repeated job replaces its own.
job='"$SPRAGUE" --json --threads 1 --timeout "$LIMIT" --set code=\"{}\" --set heaps="$HEAPS" "$member" \
  > "$folder"/{}.part 2> "$folder"/{}.errors && mv "$folder"/{}.part "$folder"/{}.json'
parallel --joblog "$folder/jobs.log" --resume-failed "$@" "$job" :::: "$folder/codes" ||
  echo "some jobs failed or ran out of time: see $folder/jobs.log" >&2

echo '"code","period","preperiod","proved"'
while read -r code; do
  if [ -f "$folder/$code.json" ]; then
    sed -E 's/.*"values":\[([^]]*)\].*/\1/; s/null//g' "$folder/$code.json"
  else
    echo "\"$code\",,,\"unfinished\""
  fi
done < "$folder/codes"
