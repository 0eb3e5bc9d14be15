#!/bin/sh
cd "$(dirname "$0")" || exit 2
exec /opt/python/bin/python -m harness.verifier . /task/submission.json --reward /logs/verifier/reward.json \
{% if has_tools %}
  --calls /task/tool_calls.jsonl \
{% endif %}
  --instance {{ record.instance_id }}
