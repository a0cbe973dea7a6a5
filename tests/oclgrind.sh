#!/usr/bin/env bash
# oclgrind.sh ICD COMMAND...: runs the command on Oclgrind's simulated device, and fails if Oclgrind
# finds a race, a divergent barrier, a stray access or a wrong call. Its own exit status never tells.
set -euo pipefail

export OCL_ICD_VENDORS=$1
shift
if [[ ! -f $OCL_ICD_VENDORS ]]; then
    echo "Oclgrind is not installed" >&2
    [[ ${CI:-} == true ]] && exit 1
    exit 77
fi

export OCLGRIND_DATA_RACES=1 OCLGRIND_CHECK_API=1 OCLGRIND_MAX_ERRORS=10
export OCLGRIND_BUILD_OPTIONS=-cl-opt-disable OCLGRIND_NUM_THREADS=1 TFOLD_TEST_ENGINE=ocl
unset OCL_ICD_FILENAMES

# The log is a pipe, because each new context would empty a file.
status=0
findings=$(OCLGRIND_LOG=/dev/fd/3 "$@" 3>&1 >&2) || status=$?
if [[ -n $findings ]]; then
    echo "$findings"
    exit 1
fi
exit "$status"
