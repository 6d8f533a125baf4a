//! Names as the screen shows them: always drawable, and never two the same.

use kickback_protocol::{Name, Seat, Tick};
use kickback_replay::Replay;
use kickback_sim::{Goal, Lobby, SEAT_COUNT, SEATS, Team, View};

use crate::theme::font;

const MOODS: [&str; 24] = [
    "Bouncy", "Brave", "Breezy", "Cheeky", "Cosmic", "Dapper", "Dizzy", "Eager", "Fizzy", "Fuzzy",
    "Jolly", "Lucky", "Mighty", "Nimble", "Plucky", "Rowdy", "Sleepy", "Snappy", "Sneaky",
    "Speedy", "Sunny", "Turbo", "Wobbly", "Zesty",
];
const ANIMALS: [&str; 24] = [
    "Badger", "Bison", "Crab", "Dingo", "Ferret", "Gecko", "Goose", "Hippo", "Koala", "Lemur",
    "Llama", "Mole", "Moose", "Newt", "Otter", "Panda", "Puffin", "Rhino", "Seal", "Sloth",
    "Tapir", "Toad", "Walrus", "Yak",
];

/// What to call whoever is in each seat.
pub type Names = [Option<String>; SEAT_COUNT];

/// A friendly name for a number.
pub fn generate(number: u64) -> Name {
    let [moods, animals] = [MOODS.len() as u64, ANIMALS.len() as u64];
    let (mood, animal) = (number % moods, number / moods % animals);
    Name::new(&format!("{} {}", MOODS[mood as usize], ANIMALS[animal as usize]))
}

/// `name` for the screen. If the font lacks some of it, a nickname that is the same on every
/// machine comes first, since one row of boxes looks like another.
pub fn legible(name: &Name) -> String {
    let drawn = font::drawable(name.as_str());
    if drawn == name.as_str() {
        return drawn;
    }
    let nickname = generate(crc32fast::hash(name.as_str().as_bytes()).into());
    format!("{nickname} ({})", drawn.chars().take(7).collect::<String>())
}

/// Legible names for `players`. Namesakes get their seat's number.
pub fn of_players<'a>(players: impl IntoIterator<Item = (Seat, &'a Name)>) -> Names {
    let mut plain = Names::default();
    for (seat, name) in players {
        plain[seat.index()] = Some(legible(name));
    }
    SEATS.map(|seat| {
        let name = plain[seat.index()].as_ref()?;
        let shared = plain.iter().flatten().filter(|other| *other == name).count() > 1;
        Some(if shared { format!("{name} #{}", seat.index() + 1) } else { name.clone() })
    })
}

/// Legible names for the players in `lobby`.
pub fn of_lobby(lobby: &Lobby) -> Names {
    of_players(lobby.players.iter().map(|player| (player.player_id, &player.name)))
}

/// Who is at the controls of each seat in `view`: a bot that stands in has its own name.
pub fn at_the_controls(mut names: Names, view: &View) -> Names {
    for character in view.characters.iter().filter(|character| character.bot.is_some()) {
        names[character.seat.index()] = Some(bot(character.seat));
    }
    names
}

/// Who gets the credit for `goal`, or the blame, given who was at the controls then.
pub fn scorer(goal: &Goal, names: &Names) -> String {
    let Some(seat) = goal.scorer else { return "It just rolled in".into() };
    let name = names[seat.index()].as_deref().unwrap_or("A player who left");
    if Team::of(seat) == goal.team { name.into() } else { format!("{name}, own goal") }
}

/// The people who were playing at `tick` of a replay.
pub fn of_replay(replay: &Replay, tick: Tick) -> Names {
    of_players(SEATS.into_iter().filter_map(|seat| Some((seat, replay.name(seat, tick)?))))
}

/// `names` with one for each bot in `view` too.
pub fn with_bots(mut names: Names, view: &View) -> Names {
    for character in &view.characters {
        names[character.seat.index()].get_or_insert_with(|| bot(character.seat));
    }
    names
}

/// What to call a bot in `seat`.
pub fn bot(seat: Seat) -> String {
    const BOTS: [&str; SEAT_COUNT] =
        ["Bolt", "Cog", "Chip", "Dot", "Fuse", "Gizmo", "Pixel", "Rivet"];
    format!("{} (bot)", BOTS[seat.index()])
}
