//! The net graph (F3): what the network is doing, and sliders that make it worse on purpose.
//!
//! A small window shows only slim plots beside the match, and the rest on a page of its own.

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;
use kickback_netcode::{NetProfile, Path, Stats};
use kickback_protocol::{Hex64, Mode};

use super::panels;
use crate::{
    controls::{Capture, Hands},
    place::Overlay,
    session::Session,
    theme::{Device, Element, Tone, Ui, button, column, dim, label, palette::*, row},
    toasts::Toasts,
};

/// One bar of a plot stands for this long.
const SAMPLE: Duration = Duration::from_millis(250);
const BARS: usize = 48;
const PLOT_HEIGHT: f32 = 34.0;
const SLIM_PLOT_HEIGHT: f32 = 21.0;
/// What F4 goes through, after no lag at all.
const PRESETS: [&str; 3] = ["home", "far", "awful"];

/// The network's figures over one [`SAMPLE`].
#[derive(Clone, Copy)]
struct Sample {
    rtt_ms: f32,
    depth_ticks: f32,
    step_us: f32,
    per_second: Counts,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    rollbacks: f32,
    stalls: f32,
    kib: f32,
}

impl Counts {
    fn of(stats: &Stats) -> Counts {
        let kib = (stats.bytes_sent + stats.bytes_received) as f32 / 1024.0;
        Counts { rollbacks: stats.rollbacks as f32, stalls: stats.stalls as f32, kib }
    }

    fn rate_since(self, before: Counts, time: Duration) -> Counts {
        let rate = |now: f32, before: f32| (now - before).max(0.0) / time.as_secs_f32();
        Counts {
            rollbacks: rate(self.rollbacks, before.rollbacks),
            stalls: rate(self.stalls, before.stalls),
            kib: rate(self.kib, before.kib),
        }
    }
}

struct Plot {
    title: &'static str,
    unit: &'static str,
    /// The full scale, unless a value is larger.
    least_top: f32,
    color: Color,
    read: fn(&Sample) -> f32,
}

fn plots(mode: Mode) -> Vec<Plot> {
    let plot = |title, unit, least_top, color, read| Plot { title, unit, least_top, color, read };
    let mut plots = vec![plot("Round trip", "ms", 100.0, SUN, |sample| sample.rtt_ms)];
    match mode {
        Mode::Lockstep => plots.push(plot("Buffer", "ticks", 8.0, MINT, |it| it.depth_ticks)),
        Mode::Rollback => plots.extend([
            plot("Predicted", "ticks", 8.0, MINT, |sample| sample.depth_ticks),
            plot("Rollbacks", "/s", 20.0, HAZE, |sample| sample.per_second.rollbacks),
        ]),
    }
    plots.extend([
        plot("Stalls", "/s", 4.0, CORAL, |sample| sample.per_second.stalls),
        plot("Traffic", "KiB/s", 4.0, HAZE, |sample| sample.per_second.kib),
        plot("Step time", "µs", 500.0, MINT, |sample| sample.step_us),
    ]);
    plots
}

/// The last seconds of the network's figures, in the present match.
#[derive(Resource, Default)]
pub struct NetGraph {
    pub(super) open: bool,
    match_id: Option<Hex64>,
    /// The newest first.
    samples: VecDeque<Sample>,
    /// When the last sample was taken, and the running totals then.
    last: (Duration, Counts),
}

impl NetGraph {
    /// The plotted round trips in milliseconds, the newest first.
    pub fn round_trips(&self) -> Vec<f32> {
        self.samples.iter().map(|sample| sample.rtt_ms).collect()
    }

    fn newest(&self, plot: &Plot) -> Element {
        let value = self.samples.front().map_or(0.0, plot.read);
        label(format!("{value:.*} {}", usize::from(value < 10.0), plot.unit), SMALL)
    }

    fn chart(&self, ui: &mut Ui, plot: &Plot, frame: Element, (height, color): (f32, Color)) {
        let values = || self.samples.iter().map(plot.read);
        let top = values().fold(plot.least_top, f32::max);
        let frame = frame.plate(WELL, 4.0).height(height).style(|node| {
            (node.flex_direction, node.align_items) = (FlexDirection::RowReverse, AlignItems::End);
        });
        ui.nest(frame, |ui| {
            for value in values().chain(std::iter::repeat(0.0)).take(BARS) {
                let bar = (value / top * (height - 4.0)).ceil();
                ui.add(row(0.0).plate(color, 0.0).height(bar).grow());
            }
        });
    }

    /// Each plot with its words beside it.
    fn wide_plots(&self, ui: &mut Ui, mode: Mode) {
        for plot in plots(mode) {
            ui.nest(row(8.0), |ui| {
                ui.nest(column(0.0).width(118.0), |ui| {
                    ui.add(label(plot.title, SMALL).color(HAZE));
                    ui.add(self.newest(&plot));
                });
                self.chart(ui, &plot, row(1.0).grow(), (PLOT_HEIGHT, plot.color));
            });
        }
    }

    /// Each plot behind its words.
    fn slim_plots(&self, ui: &mut Ui, mode: Mode) {
        for plot in plots(mode) {
            ui.nest(row(4.0).height(SLIM_PLOT_HEIGHT).pad(4.0, 0.0), |ui| {
                let behind = row(0.0).pinned(UiRect::all(px(0)));
                self.chart(ui, &plot, behind, (SLIM_PLOT_HEIGHT, plot.color.mix(&WELL, 0.55)));
                ui.add(label(plot.title, SMALL).grow());
                ui.add(self.newest(&plot));
            });
        }
    }
}

pub(super) fn sample(mut graph: ResMut<NetGraph>, session: Res<Session>, time: Res<Time<Real>>) {
    let (stats, now) = (&session.stats, time.elapsed());
    let match_id = session.game.as_ref().map(|game| game.match_id);
    if session.is_added() || match_id != graph.match_id {
        let last = (now, Counts::of(stats));
        *graph = NetGraph { open: graph.open, match_id, samples: VecDeque::new(), last };
    }
    let (then, before) = graph.last;
    if now >= then + SAMPLE {
        graph.samples.push_front(Sample {
            rtt_ms: stats.rtt_ms,
            depth_ticks: stats.depth,
            step_us: stats.step_us,
            per_second: Counts::of(stats).rate_since(before, now - then),
        });
        graph.samples.truncate(BARS);
        graph.last = (now, Counts::of(stats));
    }
}

pub(super) fn obey_keys(
    (mut graph, mut session, mut toasts): (ResMut<NetGraph>, ResMut<Session>, ResMut<Toasts>),
    keys: Res<ButtonInput<KeyCode>>,
) {
    graph.open ^= keys.just_pressed(KeyCode::F3);
    if keys.just_pressed(KeyCode::F4) {
        let presets =
            PRESETS.map(|name| (name, name.parse::<NetProfile>().expect("it is a preset")));
        let worse = presets.into_iter().find(|(_, preset)| preset.rtt_ms > session.net.rtt_ms);
        toasts.tell(format!("Added lag: {}", worse.map_or("none", |worse| worse.0)));
        set_net(&mut session, worse.map(|worse| worse.1).unwrap_or_default());
    }
}

pub(super) fn show_panel(
    mut ui: ResMut<Ui>,
    (mut graph, mut session, mut overlay): (ResMut<NetGraph>, ResMut<Session>, ResMut<Overlay>),
    (hands, capture): (Res<Hands>, Res<Capture>),
    mut was_open: Local<bool>,
) {
    let opened = !std::mem::replace(&mut *was_open, graph.open);
    if !graph.open || *hands == Hands::Idle || *overlay == Overlay::Network {
        return;
    }
    let roomy = panels::is_roomy(&ui);
    // In a small window the menu would hide what it has just opened.
    if opened && !roomy && *overlay == Overlay::Menu {
        *overlay = Overlay::None;
    }
    let heading = |ui: &mut Ui| {
        ui.add(label("Net graph", SMALL).color(HAZE).grow());
        if !roomy && ui.press(button("More").tone(Tone::Small)) {
            *overlay = Overlay::Network;
        }
    };
    let body = |ui: &mut Ui| {
        if !roomy {
            return graph.slim_plots(ui, session.stats.mode);
        }
        graph.wide_plots(ui, session.stats.mode);
        details(ui, &mut session, capture.is_on());
    };
    if panels::closable(&mut ui, "Close the net graph", heading, body) {
        graph.open = false;
    }
}

pub(super) fn show_page(
    mut ui: ResMut<Ui>,
    (graph, mut session): (Res<NetGraph>, If<ResMut<Session>>),
    mut overlay: ResMut<Overlay>,
) {
    ui.page("Network", 2, |ui| {
        ui.columns(|ui, side| match side {
            0 => graph.wide_plots(ui, session.stats.mode),
            _ => details(ui, &mut session, false),
        });
        if ui.exit(button("Done").tone(Tone::Main)) {
            *overlay = Overlay::None;
        }
    });
}

/// The peers, the last agreed hash and the sliders.
fn details(ui: &mut Ui, session: &mut Session, mouse_is_captured: bool) {
    for peer in &session.stats.peers {
        let (path, color) = match peer.path {
            Path::Direct => ("direct", MINT),
            Path::Relayed => ("relayed", SUN),
        };
        ui.nest(row(8.0), |ui| {
            let name = session.names[peer.seat.index()].clone().unwrap_or_default();
            ui.add(label(name, SMALL).grow());
            ui.add(label(format!("{path} · {:.0} ms", peer.rtt_ms), SMALL).color(color));
        });
    }
    ui.add(match session.stats.agreed {
        Some((tick, hash)) => label(format!("Agreed at {}: {hash}", tick.0), SMALL).color(MINT),
        None => dim("No hash agreed yet"),
    });

    let mut net = session.net;
    let milliseconds = |value: f32| format!("{value:.0} ms");
    let (mut lag, mut jitter) = (net.rtt_ms as f32, net.jitter_ms as f32);
    ui.slider("Add lag", &mut lag, (0.0..=400.0, 10.0), milliseconds);
    ui.slider("Add jitter", &mut jitter, (0.0..=100.0, 5.0), milliseconds);
    ui.slider("Add loss", &mut net.loss_percent, (0.0..=20.0, 0.5), |loss| format!("{loss}%"));
    (net.rtt_ms, net.jitter_ms) = (lag as u32, jitter as u32);
    set_net(session, net);
    if matches!(ui.device, Device::Mouse | Device::Keyboard) {
        let how = if mouse_is_captured { "Esc frees the mouse · " } else { "" };
        ui.add(dim(format!("{how}F4 for presets")));
    }
}

fn set_net(session: &mut Session, net: NetProfile) {
    if net != session.net {
        session.net = net;
        session.connection.set_net(net);
    }
}
