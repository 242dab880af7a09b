#!/bin/sh
# Run on Linux to set Laidline up, the first time, and to open it. It is the same as on a Mac.
exec sh "$(dirname "$0")/Laidline.command"
