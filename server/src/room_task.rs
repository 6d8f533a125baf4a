//! The task that runs one room. It owns the room and all its members' sockets, so a frame costs
//! one timer and one write for each member, and a panic reaches nothing outside it.

use std::{
    future::poll_fn,
    panic::AssertUnwindSafe,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, Wake, Waker},
    time::Duration,
};

use futures::FutureExt;
use kickback_protocol::{Game, MatchmakingRequest, Refusal, RoomCode};
use kickback_relay::{Census, ConnId, Job, Output, Room};
use tokio::{
    sync::mpsc::UnboundedReceiver,
    task::{JoinHandle, unconstrained},
    time::{Instant, Sleep, sleep_until},
};

use crate::{
    server::{Shared, entropy},
    socket::{End, Socket},
};

/// After this many messages from one member, the other members and rooms get their turn.
const MESSAGES_PER_TURN: usize = 16;

/// A connection that asks to enter.
pub struct Arrival<G: Game> {
    pub socket: Socket<G>,
    pub request: MatchmakingRequest<G>,
    /// The limit that its address is past. Only a member gets in all the same.
    pub barred: Option<Refusal>,
}

/// What reaches a room from outside.
pub enum Mail<G: Game> {
    Arrival(Box<Arrival<G>>),
    Drain,
    Stop,
}

/// Runs a room until it is finished.
pub async fn run<G: Game>(
    code: RoomCode,
    inbox: UnboundedReceiver<Mail<G>>,
    shared: Arc<Shared<G>>,
) {
    let opened = Instant::now();
    let mut task = RoomTask {
        room: Room::new(code.clone(), shared.room_config.clone(), entropy()),
        code,
        inbox,
        members: Vec::new(),
        arrivals: 0,
        opened,
        timer: Box::pin(sleep_until(opened)),
        next_ping: shared.limits.keep_alive,
        census: Census::default(),
        job: None,
        shared,
    };
    // A turn is bounded, and tokio's own budget would cut a broadcast to spectators short.
    let turns = unconstrained(poll_fn(|cx| task.turn(cx)));
    let outcome = AssertUnwindSafe(turns).catch_unwind().await;
    task.close(outcome.unwrap_or(Refusal::RoomFailed));
}

struct RoomTask<G: Game> {
    code: RoomCode,
    room: Room<G>,
    inbox: UnboundedReceiver<Mail<G>>,
    /// In order of their ids.
    members: Vec<OpenSocket<G>>,
    arrivals: u64,
    /// The room's clock counts from here.
    opened: Instant,
    timer: Pin<Box<Sleep>>,
    next_ping: Duration,
    /// This room's share of the metrics.
    census: Census,
    /// What the referee has running on the pool.
    job: Option<JoinHandle<Job<G>>>,
    shared: Arc<Shared<G>>,
}

struct OpenSocket<G: Game> {
    id: ConnId,
    socket: Socket<G>,
    readiness: Arc<Readiness>,
    /// Marks it as ready.
    waker: Waker,
    /// Set once the socket is to be closed.
    end: Option<End>,
}

/// Tells which socket woke the task, so that one input does not poll a hundred spectators.
struct Readiness {
    ready: AtomicBool,
    task: Waker,
}

impl Wake for Readiness {
    fn wake(self: Arc<Self>) {
        self.ready.store(true, Ordering::Release);
        self.task.wake_by_ref();
    }
}

impl<G: Game> RoomTask<G> {
    /// Does all that is due. When the room is over, returns what to tell anyone who is left.
    fn turn(&mut self, cx: &mut Context) -> Poll<Refusal> {
        let now = self.opened.elapsed();
        while let Poll::Ready(mail) = self.inbox.poll_recv(cx) {
            match mail {
                Some(Mail::Arrival(arrival)) => self.admit(*arrival, cx, now),
                Some(Mail::Drain) => self.room.drain(),
                Some(Mail::Stop) | None => return Poll::Ready(Refusal::ShuttingDown),
            }
        }
        for index in 0..self.members.len() {
            let ready = &self.members[index].readiness.ready;
            if ready.load(Ordering::Relaxed)
                && ready.swap(false, Ordering::Acquire)
                && let Err(end) = self.listen(index, now)
            {
                self.members[index].end.get_or_insert(end);
            }
        }
        if self.room.deadline().is_some_and(|deadline| deadline <= now) {
            self.room.advance(now);
        }
        if self.next_ping <= now {
            self.next_ping = now + self.shared.limits.keep_alive;
            for member in &mut self.members {
                member.end = member.end.take().or_else(|| member.socket.keep_alive().err());
            }
        }
        if let Some(Poll::Ready(done)) = self.job.as_mut().map(|job| job.poll_unpin(cx)) {
            self.job = None;
            let Ok(job) = done else { return Poll::Ready(Refusal::RoomFailed) };
            self.shared.metrics.referee_ticks.inc_by(job.ticks().into());
            self.room.return_job(job, now);
        }
        self.settle(now);
        if self.job.is_none()
            && let Some(job) = self.room.take_job()
        {
            self.job = Some(self.shared.referees.run(job));
            // The next turn polls it, which is what makes its end wake this task.
            cx.waker().wake_by_ref();
        }

        let census = self.room.census();
        self.shared.metrics.recount(&self.census, &census);
        self.census = census;
        if self.room.is_finished() && self.shared.rooms.retire(&self.code, &mut self.inbox) {
            return Poll::Ready(Refusal::NoSuchRoom);
        }
        self.set_timer(cx);
        Poll::Pending
    }

    fn admit(&mut self, arrival: Arrival<G>, cx: &Context, now: Duration) {
        let Arrival { socket, request, barred } = arrival;
        if let Some(refusal) = barred
            && !request.token.is_some_and(|token| self.room.knows(token))
        {
            return socket.close(Some(refusal.into()));
        }
        self.arrivals += 1;
        let (id, codec) = (ConnId(self.arrivals), socket.codec);
        let readiness =
            Arc::new(Readiness { ready: AtomicBool::new(true), task: cx.waker().clone() });
        self.members.push(OpenSocket {
            id,
            socket,
            waker: readiness.clone().into(),
            readiness,
            end: None,
        });
        self.room.join(id, codec, request, now);
        self.dispatch();
    }

    /// Gives the room what one member has sent.
    fn listen(&mut self, index: usize, now: Duration) -> Result<(), End> {
        let member = &mut self.members[index];
        member.socket.flush(&mut Context::from_waker(&member.waker))?;
        for _ in 0..MESSAGES_PER_TURN {
            let member = &mut self.members[index];
            if member.end.is_some() || member.socket.has_backlog() {
                break;
            }
            match member.socket.poll_receive(&mut Context::from_waker(&member.waker))? {
                Poll::Ready(Some(message)) => self.room.receive(member.id, message, now),
                Poll::Ready(None) => {}
                Poll::Pending => return Ok(()),
            }
            self.dispatch();
        }
        // There may be more. A blocked socket becomes ready by itself when it can be written again.
        let member = &mut self.members[index];
        member.socket.flush(&mut Context::from_waker(&member.waker))?;
        if !member.socket.has_backlog() {
            member.waker.wake_by_ref();
        }
        Ok(())
    }

    /// Queues the room's output on the sockets.
    fn dispatch(&mut self) {
        while let Some(output) = self.room.poll() {
            match output {
                Output::Send(id, bytes) => {
                    if let Some(member) = self.open_member(id) {
                        member.socket.send_encoded(bytes);
                    }
                }
                Output::Close(id, refused) => {
                    if let Some(member) = self.open_member(id) {
                        member.end = Some(Some(refused));
                    }
                }
                Output::Divergence => _ = self.shared.metrics.divergences.inc(),
                Output::FrameClosed { late } => {
                    self.shared.metrics.frame_lateness.observe(late.as_secs_f64());
                }
            }
        }
    }

    fn open_member(&mut self, id: ConnId) -> Option<&mut OpenSocket<G>> {
        let index = self.members.binary_search_by_key(&id.0, |member| member.id.0).ok()?;
        Some(&mut self.members[index]).filter(|member| member.end.is_none())
    }

    /// Writes to the sockets and closes the finished ones, which may give the room more to say.
    fn settle(&mut self, now: Duration) {
        loop {
            self.dispatch();
            for member in self.members.iter_mut().filter(|member| member.end.is_none()) {
                member.end = member.socket.flush(&mut Context::from_waker(&member.waker)).err();
            }
            let before = self.members.len();
            for member in self.members.extract_if(.., |member| member.end.is_some()) {
                member.socket.close(member.end.flatten());
                self.room.disconnect(member.id, now);
            }
            if self.members.len() == before {
                return;
            }
        }
    }

    fn set_timer(&mut self, cx: &mut Context) {
        let next = self.room.deadline().map_or(self.next_ping, |due| due.min(self.next_ping));
        if self.timer.deadline() != self.opened + next {
            self.timer.as_mut().reset(self.opened + next);
        }
        if self.timer.poll_unpin(cx).is_ready() {
            cx.waker().wake_by_ref();
        }
    }

    fn close(mut self, refusal: Refusal) {
        if refusal == Refusal::RoomFailed {
            tracing::error!(room = %self.code, "the room failed, and was closed");
            self.shared.metrics.room_panics.inc();
        }
        self.shared.metrics.recount(&self.census, &Census::default());
        let mut sockets: Vec<_> = self.members.into_iter().map(|member| member.socket).collect();
        while !self.shared.rooms.retire(&self.code, &mut self.inbox) {
            if let Ok(Mail::Arrival(arrival)) = self.inbox.try_recv() {
                sockets.push(arrival.socket);
            }
        }
        sockets.into_iter().for_each(|socket| socket.close(Some(refusal.into())));
    }
}
