FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/hearthwatch \
    && /opt/hearthwatch/bin/pip install --no-cache-dir --constraint constraints.txt '.[postgresql]'

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home hearthwatch && install -d -o hearthwatch -m 700 /data
COPY --from=build /opt/hearthwatch /opt/hearthwatch
ENV PATH=/opt/hearthwatch/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    HEARTHWATCH_DATA_DIR=/data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz', timeout=4)"]
ENTRYPOINT ["hearthwatch"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
