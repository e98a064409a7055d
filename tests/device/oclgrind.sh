#!/usr/bin/env bash
# Runs one suite of a test program on Oclgrind's simulator, which reports bad accesses and races.
set -euo pipefail
if ! command -v oclgrind >/dev/null; then
  echo "$2: Oclgrind is not installed" >>"${NDFIT_TEST_SKIPS:-/dev/stderr}"
  echo "Every case was skipped"
  exit
fi
log=$(mktemp)
trap 'rm -f "$log"' EXIT
# Its library must come before a sanitizer's.
ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 \
  oclgrind --data-races --uniform-writes --log "$log" --inst-counts "$1" --run_test="$2" |
  grep -c "Instructions executed" # proves that the simulator ran the kernels
! grep . "$log"
