# Two images, built from the tranche's folder. Neither holds an answer: the harness reads those from a mounted tranche.
#   docker build -f harness/Dockerfile -t tieout-harness .
#   docker build -f harness/Dockerfile -t tieout-agent --target agent --build-arg INSTANCE=TASK_... .
ARG BASE=docker.io/library/python:3.12-slim

FROM ${BASE} AS packages
COPY harness/requirements.txt /opt/requirements.txt
RUN python3 -m venv /opt/python && /opt/python/bin/pip install --quiet --no-cache-dir -r /opt/requirements.txt
ENV PATH=/opt/python/bin:$PATH PYTHONDONTWRITEBYTECODE=1

# One task, and no other: tasks reveal each other.
FROM packages AS agent
ARG INSTANCE=give-build-arg-INSTANCE
COPY tasks/${INSTANCE}/task.md /task/task.md
COPY tasks/${INSTANCE}/ledger /task/ledger
WORKDIR /task

FROM packages AS harness
COPY harness/requirements-serve.txt /opt/requirements-serve.txt
RUN pip install --quiet --no-cache-dir -r /opt/requirements-serve.txt
COPY harness /opt/tieout/harness
ENV TIEOUT_HARNESS_PYTHON=/opt/python/bin/python
WORKDIR /opt/tieout
CMD ["python", "-m", "harness.verifier", "--help"]
