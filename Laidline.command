#!/bin/sh
# Double-click on a Mac to set Laidline up, the first time, and to open it.
cd "$(dirname "$0")" && exec make run
