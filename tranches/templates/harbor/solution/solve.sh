#!/bin/sh
cp "$(dirname "$0")/submission.json" /task/submission.json
