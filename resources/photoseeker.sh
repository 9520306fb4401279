#!/bin/sh
exec "$package/python/bin/python" -E -s -B "$package/first_launch.py" "$$@"
