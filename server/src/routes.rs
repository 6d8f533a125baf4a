//! The server's URLs.

use std::sync::Arc;

use axum::{
    Extension, Router,
    body::Body,
    extract::{Path, Request, State, WebSocketUpgrade},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use kickback_protocol::{Codec, Game, ParseError, Refusal, RoomCode};
use kickback_signaling::Meter;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use crate::{
    Config, Service,
    admission::Pass,
    directory, page, quick,
    server::Shared,
    socket::{Socket, because},
};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub fn router<G: Game>(config: &Config, shared: Arc<Shared<G>>) -> Router {
    let mut router = Router::new().route("/healthz", get(health)).route("/metrics", get(metrics));
    if config.runs(Service::Signaling) {
        router = router.route("/signal/{code}", get(signal));
    }
    if config.runs(Service::Relay) {
        router = router.route("/quick", get(quick_match)).route("/room/{code}", get(room));
        router = router.fallback_service(page::router(G::NAME, config.web.clone()));
    } else {
        // Where stock matchbox_server has its rooms, so that `--signaling` takes a bare address.
        router = router.route("/{code}", get(signal));
    }
    router.with_state(shared)
}

async fn health<G: Game>(State(shared): State<Arc<Shared<G>>>) -> (StatusCode, &'static str) {
    if shared.shutdown.draining.is_cancelled() {
        (StatusCode::SERVICE_UNAVAILABLE, "draining\n")
    } else {
        (StatusCode::OK, "ok\n")
    }
}

async fn metrics<G: Game>(State(shared): State<Arc<Shared<G>>>) -> impl IntoResponse {
    shared.metrics.connections.set(shared.admission.connections() as i64);
    shared.metrics.rooms.set(shared.rooms.len() as i64);
    shared.metrics.signaling_rooms.set(shared.signaling.rooms() as i64);
    ([(header::CONTENT_TYPE, OPEN_METRICS)], shared.metrics.text())
}

async fn quick_match<G: Game>(State(shared): State<Arc<Shared<G>>>, request: Request) -> Response {
    upgrade(request, shared, quick::serve)
}

async fn room<G: Game>(
    State(shared): State<Arc<Shared<G>>>,
    Path(code): Path<String>,
    request: Request,
) -> Response {
    upgrade(request, shared, async move |socket, shared| match code.parse() {
        Ok(code) => directory::enter(socket, code, shared).await,
        Err(ParseError(cause)) => socket.close(because(Refusal::NoSuchRoom, cause)),
    })
}

/// Opens a WebSocket to the relay. axum's own cannot give the TCP stream back.
fn upgrade<G: Game, F: Future<Output = ()> + Send + 'static>(
    mut request: Request,
    shared: Arc<Shared<G>>,
    serve: impl FnOnce(Socket<G>, Arc<Shared<G>>) -> F + Send + 'static,
) -> Response {
    let query = request.uri().query().unwrap_or_default().as_bytes();
    let codec = url::form_urlencoded::parse(query).find(|(key, _)| key == "codec");
    let codec = match codec.map(|(_, name)| name.to_ascii_lowercase()).as_deref() {
        None | Some("json") => Codec::Json,
        Some("compact") => Codec::Compact,
        Some(_) => return bad_request("the codecs are: json, compact"),
    };
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(error) => return bad_request(format_args!("this URL takes a WebSocket ({error})")),
    };
    let connection = request.extensions_mut().remove().expect("the listener adds a pass");
    let pass = match shared.admission.client(connection, request.headers()) {
        Ok(pass) => pass,
        Err(turned_away) => return turned_away.respond(&shared.metrics),
    };
    let upgraded = hyper::upgrade::on(request);
    shared.tasks.clone().spawn(async move {
        if let Ok(io) = upgraded.await {
            serve(Socket::new(io, codec, pass, shared.clone()).await, shared).await;
        }
    });
    response
}

async fn signal<G: Game>(
    State(shared): State<Arc<Shared<G>>>,
    Path(code): Path<String>,
    Extension(connection): Extension<Arc<Pass>>,
    Extension(meter): Extension<Meter>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let code: RoomCode = match code.parse() {
        Ok(code) => code,
        Err(error) => return bad_request(error),
    };
    let pass = match shared.admission.client(connection, &headers) {
        Ok(pass) => pass,
        Err(turned_away) => return turned_away.respond(&shared.metrics),
    };
    shared.signaling.bound(upgrade).on_upgrade(move |socket| {
        shared.tasks.clone().track_future(async move {
            let outcome = match may_signal(&shared, &pass, &code) {
                Ok(()) => {
                    let stopped = shared.shutdown.stopped.cancelled();
                    shared.signaling.serve(socket, meter, code, stopped).await
                }
                Err(refusal) => {
                    kickback_signaling::refuse(socket, refusal).await;
                    Err(refusal)
                }
            };
            if let Err(refusal) = outcome {
                shared.metrics.refused(pass.address, refusal);
            }
        })
    })
}

fn may_signal<G: Game>(shared: &Shared<G>, pass: &Pass, code: &RoomCode) -> Result<(), Refusal> {
    pass.refusal.map_or(Ok(()), Err)?;
    let exists = shared.signaling.has_room(code);
    shared.admission.guess(pass.address, exists)?;
    let closed = !exists && shared.shutdown.draining.is_cancelled();
    if closed { Err(Refusal::ShuttingDown) } else { Ok(()) }
}

fn bad_request(cause: impl std::fmt::Display) -> Response {
    (StatusCode::BAD_REQUEST, format!("{cause}\n")).into_response()
}
