#!/bin/sh
# Runs a file from deploy/ in real nginx, with local addresses and a certificate of its own.
#
#   tests/nginx.sh deploy/nginx.conf FOLDER PORT IDLE_SECONDS SERVER...
#
# It serves https://127.0.0.1:PORT, which FOLDER/ca.pem vouches for, and the same without TLS on
# the socket FOLDER/http. What the file puts on port 80 is on the socket FOLDER/port-80. It writes
# "nginx/VERSION" to standard error once it listens.
set -eu
site=$1 folder=$2 port=$3 idle=$4
shift 4

key="-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
# shellcheck disable=SC2086 # $key is several arguments.
{
    openssl req -x509 $key -subj /CN=test -keyout "$folder/ca.key" -out "$folder/ca.pem"
    openssl req -x509 $key -subj /CN=localhost -keyout "$folder/privkey.pem" \
        -out "$folder/fullchain.pem" -CA "$folder/ca.pem" -CAkey "$folder/ca.key" \
        -addext subjectAltName=IP:127.0.0.1,DNS:localhost -addext basicConstraints=CA:FALSE
} 2>"$folder/openssl.log"

sed -e "s|listen 443|listen 127.0.0.1:$port|" \
    -e "s|listen \[::\]:443 ssl|listen unix:$folder/http|" \
    -e "s|listen 80;|listen unix:$folder/port-80;|; /listen \[::\]:80;/d" \
    -e "s|/etc/letsencrypt/live/example.org|$folder|" \
    -e "s|proxy_read_timeout 60s|proxy_read_timeout ${idle}s|" \
    -e "s|//127.0.0.1:7100|//$1|" \
    -e "s|10.0.0.11:7100|$1|; s|10.0.0.12:7100|${2-}|; s|10.0.0.13:7100|${3-}|" \
    "$site" >"$folder/site.conf"

# One process, so that killing it leaves no worker behind.
cat >"$folder/nginx.conf" <<END
daemon off;
master_process off;
user $(id -un) $(id -gn);
pid nginx.pid;
error_log stderr notice;
events { worker_connections 1000; }
http {
    access_log off;
    client_body_temp_path .;
    proxy_temp_path .;
    fastcgi_temp_path .;
    uwsgi_temp_path .;
    scgi_temp_path .;
    include site.conf;
}
END
PATH=$PATH:/usr/sbin exec nginx -e stderr -p "$folder" -c nginx.conf
