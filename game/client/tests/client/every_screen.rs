//! A walk through every screen, which fails on any warning in the log and on any text or
//! control that does not fit a window from 320 pixels wide up.
//!
//! With `KICKBACK_SCREENSHOTS=DIR` it also draws each screen, into `DIR/WIDTHxHEIGHT/`. That needs
//! a GPU or a software renderer, but no display. `KICKBACK_WINDOW=390x844` picks the size.

use std::{env, fs, path::PathBuf, time::Duration};

use bevy::{
    camera::RenderTarget,
    input::touch::TouchPhase,
    prelude::*,
    render::{
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
};
use kickback::{controls::Hands, place::Overlay, replay::Playback};
use kickback_netcode::transport::Incoming;
use kickback_protocol::Mode;
use kickback_replay::Recorder;
use kickback_sim::{
    Arena, BotLevel, Command, Event, GameStart, MAX_TICK, MatchOptions, RoomOptions, SEATS, Step,
};

use crate::driver::{HeadlessGame, Home, WARNINGS, launch, server};

/// What Bevy says about running without a renderer or with a software one, and what the server says
/// about the desync that another test of this process plants.
const EXPECTED: [&str; 3] =
    ["Render app did not exist", "only supports software rendering", "DIVERGENCE room=PLANTED"];

const WIDEST_NAME: &str = "WWWWWWWWWWWWWWWWWWWWWWWW";

struct Album {
    size: UVec2,
    /// The folder, and the image that stands in for the window.
    film: Option<(PathBuf, Handle<Image>)>,
    count: u32,
}

impl Album {
    fn new(game: &mut HeadlessGame, size: UVec2, folder: Option<PathBuf>) -> Album {
        let film = folder.map(|folder| {
            let world = game.app.world_mut();
            let image =
                Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
            let image = world.resource_mut::<Assets<Image>>().add(image);
            let mut cameras = world.query::<(Entity, &RenderTarget)>();
            let (camera, _) = cameras
                .iter(world)
                .find(|camera| matches!(camera.1, RenderTarget::Window(_)))
                .unwrap();
            world.entity_mut(camera).insert((RenderTarget::from(image.clone()), IsDefaultUiCamera));
            (folder.join(format!("{}x{}", size.x, size.y)), image)
        });
        Album { size, film, count: 0 }
    }

    #[track_caller]
    fn look(&mut self, game: &mut HeadlessGame, name: &str) {
        game.settle();
        // The image that is drawn into keeps its size.
        let Some((folder, image)) = &self.film else { return game.assert_fits(name) };
        self.count += 1;
        fs::create_dir_all(folder).unwrap();
        let path = folder.join(format!("{:02}-{name}.png", self.count));
        let save = move |shot: On<ScreenshotCaptured>| {
            let (file, image) = (fs::File::create(&path).unwrap(), &shot.image);
            let mut png = png::Encoder::new(file, image.width(), image.height());
            png.set_color(png::ColorType::Rgba);
            png.write_header().unwrap().write_image_data(image.data.as_ref().unwrap()).unwrap();
        };
        let shot = game.app.world_mut().spawn(Screenshot::image(image.clone())).observe(save).id();
        game.until("screenshot", |game| game.app.world().get_entity(shot).is_err());
    }

    /// Clicks `control`, and looks at the page that it opens.
    #[track_caller]
    fn open(&mut self, game: &mut HeadlessGame, control: &str, title: &str) {
        game.click(control);
        game.until_page(title);
        self.look(game, &title.to_lowercase().replace(' ', "-"));
    }
}

#[test]
fn every_screen_fits_and_logs_no_warning() {
    let folder = env::var_os("KICKBACK_SCREENSHOTS").map(PathBuf::from);
    let size = env::var("KICKBACK_WINDOW").unwrap_or("390x844".into());
    let (width, height) = size.split_once('x').expect("KICKBACK_WINDOW is WIDTHxHEIGHT");
    let size = UVec2::new(width.parse().unwrap(), height.parse().unwrap());
    let server = server();
    let game =
        &mut Home::new().start_sized(launch(&server, None, WIDEST_NAME), size, folder.is_some());
    let album = &mut Album::new(game, size, folder);

    menus(game, album);
    let mut friend = lobby(game, album, &server);
    a_match(game, album, &mut friend);
    watching(game, album, friend);
    replays(game, album);
    with_a_gamepad(game, album);
    let warnings = String::from_utf8(WARNINGS.lock().unwrap().clone()).unwrap();
    let about_the_game = |line: &&str| !EXPECTED.iter().any(|known| line.contains(known));
    assert_eq!(warnings.lines().filter(about_the_game).collect::<Vec<_>>(), [""; 0]);
}

fn menus(game: &mut HeadlessGame, album: &mut Album) {
    album.look(game, "menu");
    album.open(game, "Settings", "Settings");
    album.open(game, "Keys", "Keys");
    game.click("Done");
    game.click("Done");
    album.open(game, "Practice against bots", "Practice");
    game.click("Back");
    game.click("Join a room");
    game.write("nowhere");
    album.look(game, "join");
    album.open(game, "Join", "That did not work");
    game.click("Back to the menu");

    game.click("Arena");
    game.click("Start Matchmaking");
    game.until_text("Play a bot instead");
    album.look(game, "searching");
    game.click("Play a bot instead");
    game.until_playing();
    album.look(game, "table");
    game.click("Menu");
    game.leave("Leave the match");
}

fn lobby(
    game: &mut HeadlessGame,
    album: &mut Album,
    server: &kickback_server::Embedded,
) -> HeadlessGame {
    game.click("Create a room");
    game.until_page("Lobby");
    let code = game.session().code.clone().unwrap();
    let mut friend = Home::new().start(launch(server, Some(code.as_str()), "さくら"));
    friend.until_page("Lobby");
    friend.click("Ready");
    let (mode, arena, bot_level) = (Mode::Rollback, Arena::Table, BotLevel::Hard);
    game.session().command(Command::Configure(RoomOptions {
        mode,
        bots: 4,
        settings: MatchOptions { arena, seconds: 1, bot_level },
        ..default()
    }));
    game.until("options and friend", |game| game.shows("✓ ready") && game.shows("2 bots"));
    album.look(game, "lobby");
    friend
}

fn a_match(game: &mut HeadlessGame, album: &mut Album, friend: &mut HeadlessGame) {
    game.click("Ready");
    game.until_playing();
    game.until_page("Result");
    album.look(game, "result");
    game.click("Goals again");
    album.look(game, "goals-again");
    game.until_page("Result");

    game.session().command(Command::Configure(RoomOptions { mode: Mode::Rollback, ..default() }));
    friend.session().command(Command::Ready(true));
    game.click("Rematch");
    game.until_playing();
    album.look(game, "countdown");
    game.tap_key(KeyCode::F3);
    game.tap_key(KeyCode::F4);
    game.until("agreed hash", |game| game.session().stats.agreed.is_some());
    album.look(game, "net-graph");
    game.app.insert_resource(Overlay::Network);
    album.look(game, "network");
    game.click("Done");
    game.tap_key(KeyCode::F3);
    game.touch(1, TouchPhase::Started, Vec2::new(100.0, album.size.y as f32 - 120.0));
    album.look(game, "touch");
    game.touch(1, TouchPhase::Ended, Vec2::ZERO);
    friend.session().connection.with(|client| client.set_hidden(true));
    game.until_text("is away");
    game.tap_key(KeyCode::Escape);
    album.look(game, "match-menu");
    album.open(game, "Controls", "Controls");
    game.click("Back");
    game.click("Leave the match");
    album.look(game, "question");
    game.click("Yes, leave");
}

fn watching(game: &mut HeadlessGame, album: &mut Album, friend: HeadlessGame) {
    game.click("Join a room");
    game.write(&friend.session().invite().unwrap());
    game.click("Watch");
    // Lag makes the few ticks that there are to fetch take long enough to be seen.
    game.session().connection.set_net("rtt=600".parse().unwrap());
    game.until("log", |game| game.session().game.is_some());
    album.look(game, "catching-up");
    game.until("match to watch", |game| *game.get::<Hands>() == Hands::Watching);
    game.settle();
    game.click("Camera");
    album.look(game, "watching");
    let broken = Incoming::Closed("The cable was pulled.".into());
    game.session().connection.with(|client| client.deliver(broken, Duration::ZERO));
    game.until_text("Reconnecting");
    album.look(game, "reconnecting");
    game.until("mended socket", |game| {
        !game.session().reconnecting && *game.get::<Hands>() == Hands::Watching
    });
    game.settle();
    game.click("Menu");
    game.leave("Leave the match");
}

fn replays(game: &mut HeadlessGame, album: &mut Album) {
    album.open(game, "Replays", "Replays");
    let (file, ticks) = (game.home.path().join("goal"), 5 * 60);
    fs::write(&file, a_goal_and_then(ticks)).unwrap();
    game.open_file(file);
    game.until("viewer", |game| game.app.world().contains_resource::<Playback>());
    let mut playback = game.app.world_mut().resource_mut::<Playback>();
    playback.tick = playback.end() - ticks as f32;
    game.until_text("GOAL!");
    album.look(game, "goal-in-a-replay");
    game.click("Close");
    game.until_page("Replays");
}

fn with_a_gamepad(game: &mut HeadlessGame, album: &mut Album) {
    game.click("Back");
    game.click("Join a room");
    game.tap_pad(GamepadButton::DPadUp);
    album.look(game, "keypad");
}

/// A replay of one bot with the pitch to itself, which ends `ticks` after its first goal.
fn a_goal_and_then(ticks: u32) -> Vec<u8> {
    let (match_id, mode, arena) = (default(), Mode::Lockstep, Arena::Pitch);
    let start = GameStart {
        match_id,
        player_id: None,
        token: None,
        mode,
        strict: false,
        settings: MatchOptions { arena, seconds: 180, ..Default::default() },
        seed: 1,
        log_end: None,
        round: 0,
    };
    let (mut world, mut recorder) =
        (kickback_sim::World::new(start.settings.with_seed(start.seed)), Recorder::new(&start, 0));
    let mut step = Step { events: vec![Event::SeatAbsent(SEATS[0], BotLevel::Hard)], ..default() };
    let mut end = MAX_TICK;
    while world.tick() < end {
        world.step(&step);
        let view = world.view();
        recorder.tick(&std::mem::take(&mut step), &view, None);
        end = view.status.goals.first().map_or(end, |goal| goal.tick + ticks);
    }
    recorder.finish(None)
}
