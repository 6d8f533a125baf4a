//! A blocking client that can do everything a game does, and much that it must not.

use std::{
    io::{self, Read, Write},
    net::{SocketAddr, TcpStream},
    time::Instant,
};

use kickback_protocol::{Codec, Message, Mode, Ping, Refusal, Refused};
use kickback_sim::{ClientMessage, GameStart, MatchmakingRequest, RoomOptions, ServerMessage};
use socket2::{Domain, Socket, Type};
use tokio_tungstenite::tungstenite::{
    self, Message as Frame, WebSocket, client::ClientRequestBuilder,
};

use crate::process::PATIENCE;

/// Skips to the next message of one kind, and gives its body.
macro_rules! next {
    ($client:expr, $kind:ident) => {
        $client.find(|message| match message {
            kickback_sim::ServerMessage::$kind(body) => Some(body),
            _ => None,
        })
    };
}
pub(crate) use next;

pub struct Client {
    pub socket: WebSocket<Stream>,
    codec: Codec,
}

/// A read with a timeout is interrupted when another test's server exits, so this reads again.
pub struct Stream(pub TcpStream);

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        uninterrupted(|| self.0.read(buffer))
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn uninterrupted(mut read: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    loop {
        match read() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// A request for a room whose match waits until all are ready.
pub fn lobby() -> MatchmakingRequest {
    MatchmakingRequest { players: 0, ..MatchmakingRequest::default() }
}

/// Two players in a running match, on the compact codec.
pub fn pair(server: SocketAddr, code: &str, mode: Mode) -> [(Client, GameStart); 2] {
    let options = RoomOptions { mode, ..RoomOptions::default() };
    let request = MatchmakingRequest { options, ..MatchmakingRequest::default() };
    let clients =
        [(); 2].map(|()| Client::join(server, &format!("{code}?codec=compact"), &request));
    clients.map(|mut client| {
        let start = next!(client, GameStart);
        (client, start)
    })
}

impl Client {
    pub fn open(server: SocketAddr, path: &str) -> Client {
        Client::open_for(server, path, None)
    }

    /// Connects as a proxy would for the client at `forwarded`.
    pub fn open_for(server: SocketAddr, path: &str, forwarded: Option<&str>) -> Client {
        Client::try_open(server, path, forwarded).unwrap()
    }

    pub fn try_open(
        server: SocketAddr,
        path: &str,
        forwarded: Option<&str>,
    ) -> Result<Client, String> {
        let stream = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        // Fixed, so that a test knows how much the kernel holds for a client that does not read.
        stream.set_recv_buffer_size(64 * 1024).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_tcp_nodelay(true).unwrap();
        stream.connect(&server.into()).unwrap();
        let mut request =
            ClientRequestBuilder::new(format!("ws://{server}{path}").parse().unwrap());
        if let Some(address) = forwarded {
            request = request.with_header("X-Forwarded-For", address);
        }
        let (socket, _) =
            tungstenite::client(request, Stream(stream.into())).map_err(|e| e.to_string())?;
        let codec = if path.ends_with("compact") { Codec::Compact } else { Codec::Json };
        Ok(Client { socket, codec })
    }

    /// Asks for a room, and says why if it is refused.
    pub fn ask(mut self, request: &MatchmakingRequest) -> Result<Client, Refusal> {
        self.send(request.clone());
        match self.receive() {
            ServerMessage::Welcome(_) => Ok(self),
            ServerMessage::Refused(refused) => Err(refused.reason),
            other => panic!("the first message was {other:?}"),
        }
    }

    pub fn try_join(
        server: SocketAddr,
        code: &str,
        request: &MatchmakingRequest,
    ) -> Result<Client, Refusal> {
        Client::open(server, &format!("/room/{code}")).ask(request)
    }

    pub fn join(server: SocketAddr, code: &str, request: &MatchmakingRequest) -> Client {
        Client::try_join(server, code, request).unwrap()
    }

    pub fn send(&mut self, message: impl Into<ClientMessage>) {
        self.send_all([message.into()]);
    }

    /// Sends messages in as few packets as they fit.
    pub fn send_all(&mut self, messages: impl IntoIterator<Item = impl Into<ClientMessage>>) {
        for message in messages {
            self.socket.write(message.into().encode(self.codec).into()).unwrap();
        }
        self.socket.flush().unwrap();
    }

    pub fn receive(&mut self) -> ServerMessage {
        let start = Instant::now();
        loop {
            match self.socket.read().unwrap() {
                Frame::Binary(bytes) => return ServerMessage::decode(&bytes, self.codec).unwrap(),
                Frame::Ping(_) if start.elapsed() < PATIENCE => {}
                other => panic!("expected a message, but got {other:?}"),
            }
        }
    }

    pub fn find<T>(&mut self, wanted: impl Fn(ServerMessage) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let message = self.receive();
            let seen = format!("{message:?}");
            match wanted(message) {
                Some(body) => return body,
                None => {
                    assert!(!seen.starts_with("Refused") && start.elapsed() < PATIENCE, "{seen}")
                }
            }
        }
    }

    /// Returns once the server has handled all that was sent, and is still listening.
    pub fn round_trip(&mut self) {
        self.send(Ping { sent: 7100, ..Ping::default() });
        while next!(self, Pong).sent != 7100 {}
    }

    /// The refusal that comes next, which must be the last message.
    pub fn refused(mut self) -> Refused {
        let refused = next!(self, Refused);
        assert!(self.socket.read().unwrap().is_close());
        refused
    }
}
