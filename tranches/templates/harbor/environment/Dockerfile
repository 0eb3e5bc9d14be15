ARG BASE=docker.io/library/python:3.12-slim
FROM ${BASE}
{% if has_files %}
RUN apt-get update -qq && apt-get install -qq --no-install-recommends \
  libreoffice-calc libreoffice-writer poppler-utils fonts-dejavu-core fonts-liberation
{% endif %}
COPY requirements.txt /opt/requirements.txt
RUN python3 -m venv /opt/python && /opt/python/bin/pip install --quiet --no-cache-dir -r /opt/requirements.txt
ENV PATH=/opt/python/bin:$PATH
COPY task /task
WORKDIR /task
