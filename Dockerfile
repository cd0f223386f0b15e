FROM python:3.15-slim

ENV PYTHONUNBUFFERED=1 \
    PIP_NO_CACHE_DIR=1 \
    WSDREVIEW_HOME=/data \
    WSDREVIEW_LOG_FORMAT=json \
    NUMBA_CACHE_DIR=/var/cache/wsdreview

RUN apt-get update \
    && apt-get install -y --no-install-recommends wordnet-base \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 wsdreview \
    && install -d -o wsdreview -m 700 /data /var/cache/wsdreview

COPY requirements.txt /src/
RUN pip install --requirement /src/requirements.txt && python -m spacy download en_core_web_sm

COPY . /src
RUN pip install --no-deps /src

USER wsdreview
WORKDIR /data
# Compiled now, so that the first job does not wait for it.
RUN python -c "from rules.engine.c45 import warm_up; warm_up()" \
    && python -c "from corpus.alignment.aligner import warm_up; warm_up()"

VOLUME /data
EXPOSE 8000
CMD ["wsdreview", "serve", "--host", "0.0.0.0"]
