//! A game in a window that is not there, and the hands that play it.

use std::{
    path::Path,
    sync::{Arc, Mutex, Once},
    time::{Duration, Instant},
};

use bevy::{
    input::{
        ButtonState,
        gamepad::{
            GamepadConnection, GamepadConnectionEvent, RawGamepadButtonChangedEvent,
            RawGamepadEvent,
        },
        keyboard::{Key, KeyboardInput, NativeKey},
        mouse::MouseButtonInput,
        touch::TouchPhase,
    },
    log::{
        LogPlugin,
        tracing_subscriber::{self, filter::EnvFilter},
    },
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    window::{WindowCloseRequested, WindowEvent, WindowResized},
    winit::WinitPlugin,
};
use kickback::{
    controls::Hands,
    engine,
    native::Desktop,
    platform::{Launch, Platform},
    session::{Destination, Go, Plan, Session},
    theme::{Spot, Ui},
    toasts::Toasts,
};
use kickback_protocol::Name;
use kickback_server::Embedded;
use kickback_sim::RoomOptions;
use tempfile::TempDir;

/// Long enough for anything, on a machine that is busy with other things.
const DEADLINE: Duration = Duration::from_secs(60);

/// Every warning and error that any game of this process has logged.
pub static WARNINGS: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct Warnings;

impl std::io::Write for Warnings {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        WARNINGS.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// A server on a free port of the loopback interface.
pub fn server() -> Embedded {
    kickback_server::embed(([127, 0, 0, 1], 0).into()).unwrap()
}

/// What `--server`, `--room` and `--name` would ask for.
pub fn launch(server: &Embedded, room: Option<&str>, name: &str) -> Launch {
    let server = Some(server.url().as_str().parse().unwrap());
    Launch {
        server,
        room: room.map(|code| code.parse().unwrap()),
        name: Some(Name::new(name)),
        ..default()
    }
}

/// One user's folders, in which any number of games can be started.
#[derive(Clone)]
pub struct Home(Arc<TempDir>);

impl Home {
    pub fn new() -> Home {
        Home(Arc::new(TempDir::new().unwrap()))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn start(&self, launch: Launch) -> HeadlessGame {
        self.start_sized(launch, UVec2::new(1280, 720), false)
    }

    pub fn start_sized(&self, launch: Launch, size: UVec2, render: bool) -> HeadlessGame {
        static LOG: Once = Once::new();
        LOG.call_once(|| {
            let filter = EnvFilter::new(format!("warn,{}", engine::log_filter()));
            tracing_subscriber::fmt()
                .with_env_filter(filter)
                .with_ansi(false)
                .with_writer(|| Warnings)
                .init();
        });
        let mut engine = engine::plugins(Window { resolution: size.into(), ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<bevy::app::TerminalCtrlCHandlerPlugin>();
        let render_creation = match render {
            true => default(),
            false => WgpuSettings { backends: None, ..default() }.into(),
        };
        engine = engine.set(RenderPlugin {
            render_creation,
            synchronous_pipeline_compilation: true,
            ..default()
        });
        // Tests must not be heard, feel a real gamepad, or warn of a missing sound card.
        #[cfg(any(not(target_os = "linux"), feature = "linux-devices"))]
        let engine =
            engine.disable::<bevy::audio::AudioPlugin>().disable::<bevy::gilrs::GilrsPlugin>();
        let mut app = App::new();
        let platform = Platform(Box::new(Desktop::new(self.path(), self.path())));
        app.add_plugins(engine).insert_resource(launch).insert_resource(platform);
        app.add_plugins(kickback::plugin).finish();
        app.cleanup();
        let window =
            app.world_mut().query_filtered::<Entity, With<Window>>().single(app.world()).unwrap();
        let mut game = HeadlessGame { app, window, gamepad: None, home: self.clone() };
        game.settle();
        game
    }
}

pub struct HeadlessGame {
    pub app: App,
    pub window: Entity,
    gamepad: Option<Entity>,
    pub home: Home,
}

impl HeadlessGame {
    /// A first run, at the menu.
    pub fn new() -> HeadlessGame {
        Home::new().start(Launch::default())
    }

    /// Starts a practice match, and waits for its first tick.
    pub fn practise(&mut self, options: RoomOptions) {
        let plan = Plan::new(Destination::Practice { networked: false }, options);
        self.app.world_mut().write_message(Go::To(plan));
        self.settle();
        self.until_playing();
    }

    /// Opens a replay the way that `--replay` and a drop do.
    pub fn open_file(&mut self, file: std::path::PathBuf) {
        let desktop = Desktop::new(self.home.path(), self.home.path());
        desktop.opener().open(file);
        self.app.insert_resource(Platform(Box::new(desktop)));
    }

    /// Closes the window, as its close button does.
    pub fn close(mut self) -> Home {
        self.send(WindowCloseRequested { window: self.window });
        self.until("exit", |game| game.app.should_exit().is_some());
        self.home
    }

    pub fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    pub fn session(&self) -> &Session {
        self.get()
    }

    /// Enough frames for an event to be handled, and for what it led to to be laid out.
    pub fn settle(&mut self) {
        (0..3).for_each(|_| self.app.update());
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut done: impl FnMut(&mut HeadlessGame) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed() < DEADLINE, "no {what}; on screen: {:?}", self.texts());
            self.app.update();
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    #[track_caller]
    pub fn until_page(&mut self, title: &str) {
        self.until(title, |game| game.page() == Some(title));
        self.settle();
    }

    #[track_caller]
    pub fn until_text(&mut self, text: &str) {
        self.until(text, |game| game.shows(text));
    }

    #[track_caller]
    pub fn until_playing(&mut self) {
        self.until("match", |game| *game.get::<Hands>() == Hands::Playing && game.shows(" ms"));
        self.settle();
    }

    pub fn page(&self) -> Option<&str> {
        self.get::<Ui>().page_title()
    }

    pub fn texts(&mut self) -> Vec<String> {
        let world = self.app.world_mut();
        world.query::<&Text>().iter(world).map(|text| text.0.clone()).collect()
    }

    pub fn shows(&mut self, text: &str) -> bool {
        self.texts().iter().any(|shown| shown.contains(text))
    }

    pub fn toasts(&self) -> String {
        self.get::<Toasts>().texts().collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn spot(&self, id: &str) -> Rect {
        let spots = self.get::<Ui>().spots();
        let spot = spots.iter().find(|spot| spot.id == id);
        spot.unwrap_or_else(|| panic!("no {id} among {spots:?}")).rect
    }

    /// Sends an event both ways, as Bevy's window code does.
    pub fn send<M: Message + Clone + Into<WindowEvent>>(&mut self, message: M) {
        self.app.world_mut().write_message::<WindowEvent>(message.clone().into());
        self.app.world_mut().write_message(message);
    }

    pub fn key(&mut self, key_code: KeyCode, state: ButtonState) {
        let logical_key = match key_code {
            KeyCode::Backspace => Key::Backspace,
            KeyCode::Delete => Key::Delete,
            KeyCode::Home => Key::Home,
            KeyCode::End => Key::End,
            KeyCode::ArrowLeft => Key::ArrowLeft,
            KeyCode::ArrowRight => Key::ArrowRight,
            _ => Key::Unidentified(NativeKey::Unidentified),
        };
        self.send(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window: self.window,
        });
    }

    pub fn tap_key(&mut self, key: KeyCode) {
        self.key(key, ButtonState::Pressed);
        self.key(key, ButtonState::Released);
        self.settle();
    }

    pub fn write(&mut self, text: &str) {
        self.send(Ime::Commit { window: self.window, value: text.into() });
        self.settle();
    }

    pub fn mouse(&mut self, state: ButtonState) {
        self.send(MouseButtonInput { button: MouseButton::Left, state, window: self.window });
    }

    /// A click of its own: the mouse comes from elsewhere, so it is not half of a double-click.
    pub fn click_at(&mut self, position: Vec2) {
        self.send(CursorMoved { window: self.window, position: position + 100.0, delta: None });
        self.send(CursorMoved { window: self.window, position, delta: None });
        self.click_again();
    }

    pub fn click_again(&mut self) {
        self.mouse(ButtonState::Pressed);
        self.mouse(ButtonState::Released);
        self.settle();
    }

    pub fn tap_at(&mut self, position: Vec2) {
        self.touch(0, TouchPhase::Started, position);
        self.touch(0, TouchPhase::Ended, position);
        self.settle();
    }

    /// Scrolls to a control and clears the toasts off it, if need be, and clicks its middle.
    #[track_caller]
    pub fn click(&mut self, id: &str) {
        let (spot, height) = (self.spot(id), self.size().y);
        if spot.min.y < 0.0 || spot.max.y > height {
            let (from, to) = (Vec2::new(1.0, spot.center().y), Vec2::new(1.0, height / 2.0));
            self.touch(0, TouchPhase::Started, from);
            self.touch(0, TouchPhase::Moved, to);
            self.touch(0, TouchPhase::Ended, to);
            self.settle();
        }
        let middle = self.spot(id).center();
        let is_toast = |spot: &Spot| spot.id != id && spot.id.starts_with("Dismiss");
        while self.get::<Ui>().spot_at(middle).is_some_and(is_toast) {
            self.click_at(middle);
        }
        self.click_at(middle);
    }

    /// Clicks a button that leaves, and says yes to its question.
    #[track_caller]
    pub fn leave(&mut self, id: &str) {
        self.click(id);
        self.click("Yes, leave");
    }

    pub fn size(&self) -> Vec2 {
        self.app.world().get::<Window>(self.window).unwrap().size()
    }

    pub fn resize(&mut self, size: Vec2) {
        let mut window = self.app.world_mut().get_mut::<Window>(self.window).unwrap();
        window.resolution.set(size.x, size.y);
        self.send(WindowResized { window: self.window, width: size.x, height: size.y });
        self.settle();
    }

    pub fn touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) {
        self.send(TouchInput { phase, position, window: self.window, force: None, id });
    }

    pub fn pad(&mut self, button: GamepadButton, state: ButtonState) {
        let world = self.app.world_mut();
        let gamepad = *self.gamepad.get_or_insert_with(|| {
            let connection = GamepadConnection::Connected {
                name: "pad".into(),
                vendor_id: None,
                product_id: None,
            };
            let gamepad = world.spawn_empty().id();
            world.write_message(GamepadConnectionEvent { gamepad, connection });
            gamepad
        });
        let change =
            RawGamepadButtonChangedEvent::new(gamepad, button, f32::from(state.is_pressed()));
        world.write_message(RawGamepadEvent::Button(change));
    }

    pub fn tap_pad(&mut self, button: GamepadButton) {
        self.pad(button, ButtonState::Pressed);
        self.app.update();
        self.pad(button, ButtonState::Released);
        self.settle();
    }
}
