#!/bin/sh
cd "$(dirname "$0")" || exit 2
exec /opt/python/bin/python -m harness.verifier . /task/submission.json --reward /logs/verifier/reward.json \
  --instance {{ record.instance_id }}
