# `crossling-ner serve` on the lite install. docs/api.md says how to run it.
FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /venv && /venv/bin/pip install --no-cache-dir /source/lite

FROM python:3.13-slim
COPY --from=build /venv /venv
RUN useradd --create-home tagger
USER tagger
ENV PATH=/venv/bin:$PATH
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["crossling-ner", "serve", "--host", "0.0.0.0"]
CMD ["/model"]
