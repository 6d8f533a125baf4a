//! The words around the map: status, news, scores, instructions and the result.

use std::{cmp::Reverse, time::Duration};

use bevy::prelude::*;
use kickback_bevy::{BevyGame, Session, SessionEvent};
use kickback_netcode::{Client, ClientEvent, Command, GameExt, Notice, Seat, Stage};
use outposts::{
    Outposts, OutpostsGame,
    rules::{Control, Seats, Squad, Standing},
};

use crate::{
    board::layer,
    look::{self, CHALK, DIM, NIGHT},
};

const INSTRUCTIONS: &str = "Drag from your ringed outposts to any other to send their units. \
    The larger force wins. Hold the most outposts when time is up.";
/// How long a piece of news is shown.
const NEWS_TIME: Duration = Duration::from_secs(5);

#[derive(Component)]
struct Status;

/// The latest news, and when it goes.
#[derive(Component, Default)]
struct News(Duration);

/// A line of the scores, counted from the top.
#[derive(Component)]
struct Place(usize);

/// Covers the middle of the map when there is nothing to play.
#[derive(Component)]
struct Banner;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, lay_out)
        .add_systems(Update, (status, news, scores, banner, get_ready));
}

fn lay_out(mut commands: Commands) {
    let at = |left: f32, top: f32| Node {
        position_type: PositionType::Absolute,
        left: px(left),
        top: px(top),
        ..default()
    };
    let page = look::shape(Vec2::new(1280.0, 800.0), 0.0);
    commands.spawn((page, layer::PANEL)).with_children(|page| {
        page.spawn((Status, at(20.0, 18.0), look::label("", 19.0, CHALK)));
        page.spawn((News::default(), at(760.0, 22.0), look::label("", 15.0, DIM)));
        page.spawn((at(20.0, 760.0), look::label(INSTRUCTIONS, 15.0, DIM)));
        page.spawn((at(1052.0, 62.0), look::label("Outposts held", 15.0, DIM)));
        for place in 0..Outposts::SEATS {
            let top = 96.0 + 28.0 * place as f32;
            page.spawn((Place(place), at(1052.0, top), look::label("", 15.0, CHALK)));
        }
    });
    commands.spawn((
        look::shape(Vec2::new(640.0, 150.0), 18.0),
        look::on_map(look::vector(outposts::rules::MAP_SIZE) / 2.0),
        BackgroundColor(NIGHT.with_alpha(0.96)),
        layer::PANEL,
        children![(Banner, look::label("", 22.0, CHALK), TextLayout::justify(Justify::Center))],
    ));
}

fn status(
    session: Res<Session<Outposts>>,
    standing: Option<Res<Standing>>,
    squads: Query<&Squad>,
    mut text: Single<&mut Text, With<Status>>,
) {
    let mut parts = Vec::new();
    if let Some(standing) = &standing {
        let seconds = standing.ticks_left.div_ceil(Outposts::TICKS_PER_SECOND);
        parts.push(format!("{}:{:02}", seconds / 60, seconds % 60));
    }
    session.client(|client| {
        parts.extend(client.code().map(|code| format!("Room {code}")));
        parts.push(client.options().mode.to_string());
        let is_out = |seat: Seat| {
            let holds_none = standing.as_ref().is_some_and(|it| it.score.0[seat.index()] == 0);
            holds_none && squads.iter().all(|squad| squad.owner != seat)
        };
        match client.seat() {
            _ if client.stage() != Stage::Playing => {}
            _ if client.is_reconnecting() => parts.push("Reconnecting…".into()),
            None => parts.push("You are watching".into()),
            Some(seat) if is_out(seat) => parts.push("You have no outpost".into()),
            Some(_) => {}
        }
    });
    look::write(&mut text, parts.join("  ·  "));
}

fn news(
    mut events: MessageReader<SessionEvent<Outposts>>,
    time: Res<Time<Real>>,
    line: Single<(&mut Text, &mut News)>,
) {
    let (mut text, mut news) = line.into_inner();
    for event in events.read() {
        let ClientEvent::Notice(notice) = &event.0 else { continue };
        text.0 = match notice {
            Notice::Joined(name) => format!("{name} has joined"),
            Notice::Away(name) | Notice::Gone(name) => format!("A bot stands in for {name}"),
            Notice::Back(name) => format!("{name} is playing"),
            Notice::Eliminated(name, _) => format!("{name} has left"),
            Notice::FellBehind => "A bot stands in until you have caught up".into(),
            Notice::Repairing => "Out of sync: repairing".into(),
            Notice::Reconnected => "Connected again".into(),
            _ => continue,
        };
        news.0 = time.elapsed() + NEWS_TIME;
    }
    if time.elapsed() > news.0 {
        look::write(&mut text, String::new());
    }
}

fn name(client: &Client<OutpostsGame>, seat: Seat) -> String {
    match client.lobby().and_then(|lobby| lobby.player(seat)) {
        Some(player) => player.name.to_string(),
        None => format!("Bot {}", seat.0 + 1),
    }
}

fn scores(
    session: Res<Session<Outposts>>,
    seats: If<Res<Seats>>,
    standing: If<Res<Standing>>,
    mut lines: Query<(&Place, &mut Text, &mut TextColor)>,
) {
    let held = |seat: Seat| standing.score.0[seat.index()];
    let plays = |seat: &Seat| seats.0.0[seat.index()] != Control::Free;
    let mut ranking = Vec::from_iter(OutpostsGame::seats().filter(plays));
    ranking.sort_by_key(|&seat| Reverse(held(seat)));
    for (place, mut text, mut ink) in &mut lines {
        let seat = ranking.get(place.0).copied();
        let line = seat.map(|seat| {
            let you = if session.seat() == Some(seat) { " (you)" } else { "" };
            format!("● {}  {}{you}", held(seat), session.client(|client| name(client, seat)))
        });
        look::write(&mut text, line.unwrap_or_default());
        ink.set_if_neq(TextColor(look::colour(seat)));
    }
}

fn banner(
    session: Res<Session<Outposts>>,
    banner: Single<(&mut Text, &ChildOf), With<Banner>>,
    mut visibilities: Query<&mut Visibility>,
) -> Result {
    let (mut text, card) = banner.into_inner();
    let words = session.client(announcement);
    let visibility = if words.is_some() { Visibility::Inherited } else { Visibility::Hidden };
    visibilities.get_mut(card.parent())?.set_if_neq(visibility);
    look::write(&mut text, words.unwrap_or_default());
    Ok(())
}

fn announcement(client: &Client<OutpostsGame>) -> Option<String> {
    Some(match client.stage() {
        Stage::Playing => return None,
        Stage::Connecting => "Connecting…".into(),
        Stage::Searching => "Looking for a rival…".into(),
        Stage::Lobby => format!("Waiting for players\n{}", readiness(client, "start")),
        Stage::CatchingUp { progress } => format!("Catching up: {:.0}%", progress * 100.0),
        Stage::Failed(why) => why.to_string(),
        Stage::Over(result) => {
            let outcome = match (result.void, result.score.leader()) {
                (Some(why), _) => why,
                (None, None) => "A draw".into(),
                (None, leader) if leader == client.seat() => "You win!".into(),
                (None, Some(leader)) => format!("{} wins", name(client, leader)),
            };
            format!("{outcome}\n{}", readiness(client, "play again"))
        }
    })
}

fn readiness(client: &Client<OutpostsGame>, to: &str) -> String {
    if let Some(why) = client.failure() {
        return why.to_string();
    }
    let players = client.lobby().map_or(&[][..], |lobby| &lobby.players);
    let ready = players.iter().filter(|player| player.ready).count();
    let count = format!("{ready} of {} ready", players.len());
    match players.iter().find(|player| Some(player.player_id) == client.seat()) {
        Some(me) if !me.ready => format!("Press Space to {to} ({count})"),
        _ => count,
    }
}

fn get_ready(session: Res<Session<Outposts>>, keys: Res<ButtonInput<KeyCode>>) {
    if keys.just_pressed(KeyCode::Space) && matches!(session.stage(), Stage::Lobby | Stage::Over(_))
    {
        session.command(Command::Ready(true));
    }
}
