//! Accepts TCP connections, counts them, and speaks HTTP on each until it becomes a WebSocket.

use std::{io, net::IpAddr, sync::Arc, time::Duration};

use axum::{
    Router,
    body::Body,
    http::{Request, header},
};
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{HttpService, Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use kickback_protocol::Game;
use kickback_signaling::{Meter, Metered};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    time::{sleep, timeout},
};

use crate::{
    admission::{Pass, TurnedAway},
    server::Shared,
};

/// Room for the cookies of whatever else lives on the domain.
const MAX_HEAD_BYTES: usize = 32 * 1024;
/// Ends a download that is never read. The game takes ten minutes over a dial-up modem.
const MAX_HTTP_TIME: Duration = Duration::from_secs(20 * 60);
/// Accepting fails while the process is out of files, and only time helps.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub async fn accept<G: Game>(listener: TcpListener, router: Router, shared: Arc<Shared<G>>) {
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => admit(stream, peer.ip(), &router, &shared),
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
            Err(error) => {
                tracing::warn!(%error, "cannot accept connections");
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

fn admit<G: Game>(stream: TcpStream, peer: IpAddr, router: &Router, shared: &Arc<Shared<G>>) {
    match shared.admission.connect(peer) {
        Ok(pass) => _ = tokio::spawn(serve(stream, pass, router.clone(), shared.clone())),
        Err(TurnedAway { address, refusal }) => {
            shared.metrics.refused(address, refusal);
            let response = format!("HTTP/1.0 429 Too Many Requests\r\n\r\n{refusal}\n");
            _ = socket2::SockRef::from(&stream).send(response.as_bytes());
        }
    }
}

async fn serve<G: Game>(
    stream: TcpStream,
    pass: Arc<Pass>,
    router: Router,
    shared: Arc<Shared<G>>,
) {
    _ = stream.set_nodelay(true);
    // Left alone, the kernel holds megabytes for a client that does not read. Unlike a small send
    // buffer, this does not slow a download over a long link.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&stream).set_tcp_notsent_lowat(64 * 1024);
    let (router, meter) = (TowerToHyperService::new(router), Meter::default());
    let stream = Metered { stream, meter: meter.clone() };
    let service = service_fn(|mut request: Request<Incoming>| {
        // A WebSocket is refused once it is open, where a browser can read the reason.
        let refusal = pass.refusal.filter(|_| !request.headers().contains_key(header::UPGRADE));
        request.extensions_mut().insert(pass.clone());
        request.extensions_mut().insert(meter.clone());
        let response = router.call(request);
        let (shared, address) = (shared.clone(), pass.address);
        async move {
            let Some(refusal) = refusal else { return response.await };
            Ok(TurnedAway { address, refusal }.respond(&shared.metrics))
        }
    });
    if let Err(error) = speak_http(stream, service, shared.limits.handshake, MAX_HTTP_TIME).await {
        tracing::debug!(address = %pass.address, %error, "HTTP connection ended");
    }
}

/// Answers requests until the client leaves, the stream becomes a WebSocket, or time is up.
async fn speak_http(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    service: impl HttpService<Incoming, ResBody = Body>,
    head_time: Duration,
    total_time: Duration,
) -> anyhow::Result<()> {
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(head_time)
        .max_header_size(MAX_HEAD_BYTES)
        // This alone does not bound a head: one read may fill more of the buffer than it asked for.
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    Ok(timeout(total_time, connection).await??)
}

#[cfg(test)]
mod tests {
    use axum::{http::StatusCode, routing::get};
    use tokio::{
        io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex},
        sync::mpsc,
        time::error::Elapsed,
    };

    use super::*;

    const TOTAL_TIME: Duration = Duration::from_millis(200);
    /// Only a failing test waits this long.
    const PATIENCE: Duration = Duration::from_secs(30);

    /// Sends one request and reads nothing. Gives the client's end, and how HTTP ended.
    async fn ask(router: Router, headers: &str) -> (DuplexStream, anyhow::Result<()>) {
        let (mut client, server) = duplex(1024);
        client.write_all(format!("GET / HTTP/1.1\r\n{headers}\r\n").as_bytes()).await.unwrap();
        let http = speak_http(server, TowerToHyperService::new(router), PATIENCE * 2, TOTAL_TIME);
        (client, timeout(PATIENCE, http).await.expect("the connection never ended"))
    }

    #[tokio::test]
    async fn a_download_that_is_never_read_is_cut_off() {
        const FILE_BYTES: usize = 1 << 20;
        let router = Router::new().route("/", get(async || vec![0_u8; FILE_BYTES]));
        let (mut client, outcome) = ask(router, "").await;
        assert!(outcome.unwrap_err().is::<Elapsed>());
        let mut received = Vec::new();
        client.read_to_end(&mut received).await.unwrap();
        assert!(received.starts_with(b"HTTP/1.1 200") && received.len() < FILE_BYTES);
    }

    #[tokio::test]
    async fn an_upgraded_connection_outlives_the_limit() {
        let (sender, mut upgrades) = mpsc::unbounded_channel();
        let switch = async move |request: Request<Body>| {
            sender.send(hyper::upgrade::on(request)).unwrap();
            StatusCode::SWITCHING_PROTOCOLS
        };
        let router = Router::new().route("/", get(switch));
        let (mut client, outcome) = ask(router, "Upgrade: websocket\r\n").await;
        outcome.unwrap();
        let mut socket = TokioIo::new(upgrades.recv().await.unwrap().await.unwrap());
        sleep(2 * TOTAL_TIME).await;
        client.write_u8(7).await.unwrap();
        assert_eq!(socket.read_u8().await.unwrap(), 7);
    }
}
