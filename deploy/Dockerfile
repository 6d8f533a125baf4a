# From the top of the repository, with the page built first:
#   cargo web --no-serve
#   docker build -f deploy/Dockerfile -t kickback .

FROM rust:1.100-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package kickback-server

FROM debian:bookworm-slim
COPY --from=build /source/target/release/kickback-server /opt/kickback/
COPY web/dist /opt/kickback/web
USER 65534:65534
ENV KICKBACK_LISTEN=0.0.0.0:7100
EXPOSE 7100/tcp 7100/udp
ENTRYPOINT ["/opt/kickback/kickback-server"]
