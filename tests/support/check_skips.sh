#!/usr/bin/env bash
# Shows the skipped cases that the tests have noted in the file $1, each as "NAME: REASON". With
# NDFIT_TEST_STRICT=1, as in CI, it fails for one that allowed_skips.txt does not name.
set -euo pipefail
[[ -f $1 ]] || exit 0
status=0
while IFS= read -r skip; do
  if allowed=$(grep -F -- "${skip%%: *}: " "$(dirname "$0")/allowed_skips.txt") &&
    [[ $allowed == "${skip%%: *}: "* ]]; then
    echo "Skipped, as allowed: $allowed"
  elif [[ ${NDFIT_TEST_STRICT:-} == 1 ]]; then
    echo "FAILED, because this skip is not allowed: $skip"
    status=1
  else
    echo "Skipped: $skip"
  fi
done < <(sort -u "$1")
exit "$status"
