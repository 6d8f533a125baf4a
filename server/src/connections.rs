//! Accepts TCP connections, counts them, and speaks HTTP on each until it becomes a WebSocket.

use std::{io, net::IpAddr, sync::Arc, time::Duration};

use axum::{
    Router,
    http::{Request, header},
};
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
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

pub async fn accept(listener: TcpListener, router: Router, shared: Arc<Shared>) {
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

fn admit(stream: TcpStream, peer: IpAddr, router: &Router, shared: &Arc<Shared>) {
    match shared.admission.connect(peer) {
        Ok(pass) => _ = tokio::spawn(serve(stream, pass, router.clone(), shared.clone())),
        Err(TurnedAway { address, refusal }) => {
            shared.metrics.refused(address, refusal);
            let response = format!("HTTP/1.0 429 Too Many Requests\r\n\r\n{refusal}\n");
            _ = socket2::SockRef::from(&stream).send(response.as_bytes());
        }
    }
}

async fn serve(stream: TcpStream, pass: Arc<Pass>, router: Router, shared: Arc<Shared>) {
    _ = stream.set_nodelay(true);
    // Left alone, the kernel holds megabytes for a client that does not read. Unlike a small send
    // buffer, this does not slow a download over a long link.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&stream).set_tcp_notsent_lowat(64 * 1024);
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: Request<Incoming>| {
        // A WebSocket is refused once it is open, where a browser can read the reason.
        let refusal = pass.refusal.filter(|_| !request.headers().contains_key(header::UPGRADE));
        request.extensions_mut().insert(pass.clone());
        let response = router.call(request);
        let (shared, address) = (shared.clone(), pass.address);
        async move {
            let Some(refusal) = refusal else { return response.await };
            Ok(TurnedAway { address, refusal }.respond(&shared.metrics))
        }
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(shared.limits.handshake)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    if let Ok(Err(error)) = timeout(MAX_HTTP_TIME, connection).await {
        tracing::debug!(address = %pass.address, %error, "HTTP connection ended");
    }
}
