FROM python:3.12-slim

ENV PYTHONUNBUFFERED=1 \
    PIP_NO_CACHE_DIR=1 \
    REGRESSION_PCA_FOLDER=/uploads \
    WEB_CONCURRENCY=2

WORKDIR /app
COPY requirements.txt ./
RUN pip install -r requirements.txt
COPY pyproject.toml README.md app.py ./
COPY regression_pca regression_pca
COPY assets assets
COPY data data
RUN pip install --no-deps .

RUN useradd --uid 10001 --create-home dashboard && install -d -o dashboard -m 700 /uploads
USER dashboard
VOLUME /uploads
EXPOSE 8050

HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8050/health', timeout=4)"]
CMD ["gunicorn", "--bind", "0.0.0.0:8050", "--threads", "8", "--timeout", "120", "app:server"]
