//! The net graph (F3): what the network is doing, and sliders that make it worse on purpose.

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;
use kickback_netcode::{NetProfile, Path, Stats};
use kickback_protocol::Mode;

use super::{Toasts, hud};
use crate::{
    controls::{Capture, Hands},
    session::Session,
    theme::{Layer, Ui, column, dim, label, palette::*, row},
};

/// One bar of a plot stands for this long.
const SAMPLE: Duration = Duration::from_millis(250);
const BARS: usize = 48;
const PLOT_HEIGHT: f32 = 30.0;
/// What F4 goes through, after no lag at all.
const PRESETS: [&str; 3] = ["home", "far", "awful"];

/// A plot's title, unit, least full scale and colour.
type Plot = (&'static str, &'static str, f32, Color);
const PLOTS: [Plot; 6] = [
    ("Round trip", "ms", 100.0, SUN),
    ("Buffer", "ticks", 8.0, MINT),
    ("Rollbacks", "/s", 20.0, HAZE),
    ("Stalls", "/s", 4.0, CORAL),
    ("Traffic", "KiB/s", 4.0, HAZE),
    ("Step time", "µs", 500.0, MINT),
];

#[derive(Resource, Default)]
pub(super) struct NetGraph {
    pub open: bool,
    samples: VecDeque<[f32; PLOTS.len()]>,
    /// When the last sample was taken, and the running totals then.
    last: (Duration, [f32; 3]),
}

impl NetGraph {
    fn sample(&mut self, stats: &Stats, now: Duration) {
        let (then, before) = self.last;
        if now < then + SAMPLE {
            return;
        }
        let kib = (stats.bytes_sent + stats.bytes_received) as f32 / 1024.0;
        let totals = [stats.rollbacks as f32, stats.stalls as f32, kib];
        let [rollbacks, stalls, traffic] =
            std::array::from_fn(|i| (totals[i] - before[i]).max(0.0) / (now - then).as_secs_f32());
        self.samples.push_front([
            stats.rtt_ms,
            stats.depth,
            rollbacks,
            stalls,
            traffic,
            stats.step_us,
        ]);
        self.samples.truncate(BARS);
        self.last = (now, totals);
    }

    fn plot(&self, ui: &mut Ui, index: usize, (title, unit, least, color): Plot) {
        let values = || self.samples.iter().map(|sample| sample[index]);
        let (newest, top) = (values().next().unwrap_or_default(), values().fold(least, f32::max));
        ui.nest(row(8.0), |ui| {
            ui.nest(column(0.0).width(118.0), |ui| {
                ui.add(label(title, SMALL).color(HAZE));
                ui.add(label(format!("{newest:.*} {unit}", usize::from(newest < 10.0)), SMALL));
            });
            let chart = row(1.0).plate(WELL, 4.0).height(PLOT_HEIGHT + 4.0).grow().style(|node| {
                (node.flex_direction, node.align_items) =
                    (FlexDirection::RowReverse, AlignItems::End);
            });
            ui.nest(chart, |ui| {
                for value in values().chain(std::iter::repeat(0.0)).take(BARS) {
                    let height = (value / top * PLOT_HEIGHT).ceil();
                    ui.add(row(0.0).plate(color, 0.0).height(height).grow());
                }
            });
        });
    }
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    (mut graph, mut session, mut toasts): (ResMut<NetGraph>, ResMut<Session>, ResMut<Toasts>),
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time<Real>>),
    (hands, capture): (Res<Hands>, Res<Capture>),
) {
    graph.sample(&session.stats, time.elapsed());
    graph.open ^= keys.just_pressed(KeyCode::F3);
    let mut net = session.net;
    if keys.just_pressed(KeyCode::F4) {
        let presets =
            PRESETS.map(|name| (name, name.parse::<NetProfile>().expect("it is a preset")));
        let worse = presets.into_iter().find(|(_, preset)| preset.rtt_ms > net.rtt_ms);
        toasts.tell(format!("Added lag: {}", worse.map_or("none", |worse| worse.0)));
        net = worse.map(|worse| worse.1).unwrap_or_default();
    }
    if graph.open && *hands != Hands::Idle {
        let top = px(if ui.size.y < 680.0 { 4 } else { 84 });
        let panel = hud::tray().width(380.0).pinned(UiRect { left: px(12), top, ..UiRect::AUTO });
        ui.layer(Layer::Graph, |ui| {
            ui.nest(panel.style(|node| node.row_gap = px(2)), |ui| {
                plots(ui, &graph, &session);
                sliders(ui, &mut net);
                let how = if capture.is_on() { "Esc frees the mouse · " } else { "" };
                ui.add(dim(format!("{how}F4 for presets")));
            });
        });
    }
    if net != session.net {
        session.net = net;
        session.connection.set_net(net);
    }
}

fn plots(ui: &mut Ui, graph: &NetGraph, session: &Session) {
    let stats = &session.stats;
    for (index, plot) in PLOTS.into_iter().enumerate() {
        match (plot.0, stats.mode) {
            ("Buffer", Mode::Rollback) => {
                graph.plot(ui, index, ("Predicted", plot.1, plot.2, plot.3))
            }
            ("Rollbacks", Mode::Lockstep) => {}
            _ => graph.plot(ui, index, plot),
        }
    }
    for peer in &stats.peers {
        let (path, color) = match peer.path {
            Path::Direct => ("direct", MINT),
            Path::Relayed => ("relayed", SUN),
        };
        ui.nest(row(8.0), |ui| {
            let name = session.names[peer.seat.index()].clone().unwrap_or_default();
            ui.nest(row(0.0).grow().clipped(), |ui| ui.add(label(name, SMALL)));
            ui.add(label(format!("{path} · {:.0} ms", peer.rtt_ms), SMALL).color(color));
        });
    }
    ui.add(match stats.agreed {
        Some((tick, hash)) => label(format!("Agreed at {}: {hash}", tick.0), SMALL).color(MINT),
        None => dim("No hash agreed yet"),
    });
}

fn sliders(ui: &mut Ui, net: &mut NetProfile) {
    let milliseconds = |value: f32| format!("{value:.0} ms");
    let (mut lag, mut jitter) = (net.rtt_ms as f32, net.jitter_ms as f32);
    ui.slider("Add lag", &mut lag, (0.0..=400.0, 10.0), milliseconds);
    ui.slider("Add jitter", &mut jitter, (0.0..=100.0, 5.0), milliseconds);
    ui.slider("Add loss", &mut net.loss_percent, (0.0..=20.0, 0.5), |loss| format!("{loss}%"));
    (net.rtt_ms, net.jitter_ms) = (lag as u32, jitter as u32);
}
