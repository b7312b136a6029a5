#!/bin/sh
# Finder opens a .command file in Terminal. The steps are the same as on Linux.
exec sh "$(dirname "$0")/Start on Linux.sh" "$@"
