#!/bin/sh
# Puts mcdesk in this user's applications menu. Run it again after moving the folder; --remove takes it out.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
entry=${XDG_DATA_HOME:-$HOME/.local/share}/applications/mcdesk.desktop
if [ "${1:-}" = --remove ]; then
  rm -f "$entry"
  exit
fi
# The desktop entry specification wants a command's special characters escaped, and then each backslash again.
command=$(printf %s "$here/mcdesk" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
icon=$(printf %s "$here/mcdesk.png" | sed 's/\\/\\\\/g')
mkdir -p "$(dirname "$entry")"
{
  grep -v -e '^Exec=' -e '^Icon=' "$here/mcdesk.desktop"
  printf 'Exec="%s" %%f\nIcon=%s\n' "$command" "$icon"
} >"$entry"
printf '%s\n' "$entry"
