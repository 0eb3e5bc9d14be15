ARG BASE=docker.io/library/python:3.12-slim
FROM ${BASE}
{% if has_files %}
RUN apt-get update -qq && apt-get install -qq --no-install-recommends \
  libreoffice-calc libreoffice-writer poppler-utils fonts-dejavu-core fonts-liberation
{% endif %}
COPY harness/requirements.txt /opt/requirements.txt
RUN python3 -m venv /opt/python && /opt/python/bin/pip install --quiet --no-cache-dir -r /opt/requirements.txt
ENV PATH=/opt/python/bin:$PATH
{% if has_tools %}
COPY harness /opt/tieout/harness
RUN printf '#!/bin/sh\nPYTHONPATH=/opt/tieout exec /opt/python/bin/python -P -B -m harness.runner.logged_tools /task "$@"\n' \
  > /usr/local/bin/tieout-tools && chmod 755 /usr/local/bin/tieout-tools
{% endif %}
{% if one_image %}
RUN mkdir /task
{% else %}
COPY task /task
{% endif %}
WORKDIR /task
