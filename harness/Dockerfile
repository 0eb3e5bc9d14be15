# Two images, built from the tranche's folder. Neither holds an answer: the harness reads those from a mounted tranche.
#   docker build -f harness/Dockerfile -t tieout-harness .
#   docker build -f harness/Dockerfile -t tieout-agent --target agent --build-arg INSTANCE=TASK_... .
# For level 4, add --build-arg OFFICE=yes, which installs what draws workbooks and Word documents.
ARG BASE=docker.io/library/python:3.12-slim

FROM ${BASE} AS packages
ARG OFFICE=
RUN [ -z "$OFFICE" ] || { apt-get update -qq && apt-get install -qq --no-install-recommends \
  libreoffice-calc libreoffice-writer poppler-utils fonts-dejavu-core fonts-liberation; }
COPY harness/requirements.txt /opt/requirements.txt
RUN python3 -m venv /opt/python && /opt/python/bin/pip install --quiet --no-cache-dir -r /opt/requirements.txt
ENV PATH=/opt/python/bin:$PATH PYTHONDONTWRITEBYTECODE=1

# One task, and no other: tasks reveal each other.
FROM packages AS agent
ARG INSTANCE=give-build-arg-INSTANCE
# This fails for an empty INSTANCE, which would otherwise copy every task.
COPY tasks/${INSTANCE}/task.md /task/task.md
COPY tasks/${INSTANCE} /task
WORKDIR /task

FROM packages AS harness
COPY harness/requirements-serve.txt /opt/requirements-serve.txt
RUN pip install --quiet --no-cache-dir -r /opt/requirements-serve.txt
COPY harness /opt/tieout/harness
ENV TIEOUT_HARNESS_PYTHON=/opt/python/bin/python
WORKDIR /opt/tieout
CMD ["python", "-m", "harness.verifier", "--help"]
