# Untested: no container engine has built this file. Build it in the unpacked release archive:
#   docker build --file container/Dockerfile --tag millrace .
FROM eclipse-temurin:17-jre

RUN useradd --system --uid 10001 millrace && install -d -o millrace -m 700 /var/lib/millrace
COPY bin /opt/millrace/bin
COPY lib/millrace.jar /opt/millrace/lib/
ENV PATH=/opt/millrace/bin:$PATH MILLRACE_DATA=/var/lib/millrace MILLRACE_BIND=0.0.0.0

# The first run fills the cache that makes later starts quick.
RUN millrace --version

USER 10001
VOLUME /var/lib/millrace
EXPOSE 4566 5672 9092 15672 25672 61613
ENTRYPOINT ["millrace"]
CMD ["serve"]
