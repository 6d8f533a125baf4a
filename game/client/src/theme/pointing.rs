//! Operating controls, and scrolling the page, with a mouse or a finger.
//!
//! This reads the window's events in order. Bevy's `Interaction` looks once a frame, and so misses
//! a tap that begins and ends between two slow frames.

use std::time::Duration;

use bevy::{input::mouse::MouseScrollUnit, prelude::*, window::WindowEvent};

use super::{
    Device, Layer, Spot, Ui,
    ui::{Act, Kind, Selecting},
};

/// A finger that moves further than this, in logical pixels, scrolls and does not tap.
const TAP_SLOP: f32 = 12.0;
/// How far one notch of the wheel scrolls, in logical pixels.
const WHEEL_LINE: f32 = 48.0;
/// A click on this much of a choice's width, from the left, steps back.
const BACK_ARROW: f32 = 0.35;
/// The room left around a control that keys scroll into view, in logical pixels.
const SCROLL_MARGIN: f32 = 60.0;
/// A press this soon after another, and within [`TAP_SLOP`] of it, is the rest of a double-click.
const DOUBLE_CLICK: Duration = Duration::from_millis(500);

/// The one pointer that operates controls: the mouse, or the latest finger.
#[derive(Default)]
pub(super) struct Pointer {
    at: Vec2,
    now: Duration,
    pressed_at: Vec2,
    /// The last press, until the mouse moves away from it.
    last_press: Option<Aim>,
    /// Whether this press has put the caret in a field, for a drag to select from.
    anchored: bool,
    finger: Option<u64>,
    /// How far to scroll on this frame.
    scroll: f32,
    scrolled_to: Option<String>,
}

/// What a press was aimed at, and when.
struct Aim {
    time: Duration,
    page: Option<String>,
    control: Option<String>,
}

impl Pointer {
    fn press(&mut self, ui: &mut Ui) {
        let spot = ui.spot_at(self.at).cloned();
        let control = spot.as_ref().map(|spot| spot.id.clone());
        let aim = Aim { time: self.now, page: ui.shown_page.clone(), control };
        let first_half = self.last_press.as_ref().filter(|last| {
            self.now - last.time < DOUBLE_CLICK && self.at.distance(self.pressed_at) < TAP_SLOP
        });
        // The first half brought up something else here, which the player has not seen yet.
        if first_half.is_some_and(|first| first.page != aim.page || first.control != aim.control) {
            return;
        }
        self.anchored = false;
        if let Some(field) = spot.filter(|spot| spot.kind == Kind::Field && ui.is_editing(&spot.id))
        {
            let how = if first_half.is_some() { Selecting::Word } else { Selecting::From };
            ui.acts.push((field.id, Act::Select(how, self.at)));
            self.anchored = true;
        }
        let on_plate = ui.plates.iter().any(|plate| plate.1.contains(self.at));
        ui.clicked_outside = ui.device == Device::Mouse && !on_plate;
        (ui.held, ui.focus) = (aim.control.clone(), aim.control.clone());
        (self.pressed_at, self.last_press) = (self.at, Some(aim));
        self.slide(ui);
    }

    fn move_mouse(&mut self, ui: &mut Ui, to: Vec2) {
        self.at = to;
        ui.hover = ui.spot_at(to).map(|spot| spot.id.clone());
        self.slide(ui);
        if to.distance(self.pressed_at) >= TAP_SLOP {
            self.last_press = None;
        }
        let field = ui.spot(ui.held.as_deref()).filter(|spot| spot.kind == Kind::Field);
        if let Some(id) = field.filter(|_| self.last_press.is_none()).map(|spot| spot.id.clone()) {
            if !std::mem::replace(&mut self.anchored, true) {
                ui.acts.push((id.clone(), Act::Select(Selecting::From, self.pressed_at)));
            }
            ui.acts.push((id, Act::Select(Selecting::To, to)));
        }
    }

    fn slide(&self, ui: &mut Ui) -> bool {
        let slider = ui.spot(ui.held.as_deref()).filter(|spot| spot.kind == Kind::Slider);
        let Some(slider) = slider else { return false };
        ui.acts.push((slider.id.clone(), Act::Slide(self.across(slider))));
        true
    }

    fn release(&self, ui: &mut Ui) {
        let held = ui.held.take();
        let Some(spot) = ui.spot_at(self.at).filter(|spot| Some(&spot.id) == held.as_ref()) else {
            return;
        };
        let act = match spot.kind {
            Kind::Field => return,
            Kind::Choice if self.across(spot) < BACK_ARROW => Act::Nudge(-1),
            _ => Act::Press,
        };
        ui.acts.push((spot.id.clone(), act));
    }

    fn across(&self, spot: &Spot) -> f32 {
        ((self.at.x - spot.rect.min.x) / spot.rect.width().max(1.0)).clamp(0.0, 1.0)
    }

    fn touch(&mut self, ui: &mut Ui, touch: &TouchInput) {
        use bevy::input::touch::TouchPhase::*;
        (ui.device, ui.hover) = (Device::Touch, None);
        if touch.phase == Started {
            self.finger = Some(touch.id);
        } else if self.finger != Some(touch.id) {
            return;
        }
        let before = std::mem::replace(&mut self.at, touch.position);
        match touch.phase {
            Started => self.press(ui),
            Moved if self.slide(ui) || self.at.distance(self.pressed_at) < TAP_SLOP => {}
            Moved => (ui.held, self.scroll) = (None, self.scroll + before.y - self.at.y),
            Ended => self.release(ui),
            Canceled => ui.held = None,
        }
    }

    /// Scrolls to a control that keys have just moved the focus to.
    fn reveal_focus(&mut self, ui: &Ui, height: f32) {
        let Some(spot) = ui.spot(ui.focus()).filter(|_| self.scrolled_to != ui.focus) else {
            return;
        };
        self.scrolled_to.clone_from(&ui.focus);
        if matches!(ui.device, Device::Keyboard | Device::Gamepad) {
            self.scroll += (spot.rect.max.y + SCROLL_MARGIN - height).max(0.0);
            self.scroll += (spot.rect.min.y - SCROLL_MARGIN).min(0.0);
        }
    }
}

pub(super) fn point(
    mut pointer: Local<Pointer>,
    mut ui: ResMut<Ui>,
    mut events: MessageReader<WindowEvent>,
    window: Single<(&Window, &bevy::window::CursorOptions)>,
    (scale, time): (Res<UiScale>, Res<Time<Real>>),
    mut roots: Query<(&Layer, &ComputedNode, &mut ScrollPosition)>,
) {
    let (window, cursor) = *window;
    pointer.now = time.elapsed();
    for event in events.read() {
        match event {
            WindowEvent::TouchInput(touch) => pointer.touch(&mut ui, touch),
            // A captured mouse is steering, wherever its unseen cursor may be.
            _ if !cursor.visible => (ui.hover, ui.held) = (None, None),
            WindowEvent::CursorLeft(_) => ui.hover = None,
            WindowEvent::CursorMoved(moved) => pointer.move_mouse(&mut ui, moved.position),
            WindowEvent::MouseButtonInput(click) if click.button == MouseButton::Left => {
                ui.device = Device::Mouse;
                if click.state.is_pressed() {
                    pointer.press(&mut ui);
                } else {
                    pointer.release(&mut ui);
                }
            }
            WindowEvent::MouseWheel(wheel) if wheel.unit == MouseScrollUnit::Line => {
                pointer.scroll -= wheel.y * WHEEL_LINE;
            }
            WindowEvent::MouseWheel(wheel) => pointer.scroll -= wheel.y / window.scale_factor(),
            _ => {}
        }
    }
    pointer.reveal_focus(&ui, window.height());
    let by = std::mem::take(&mut pointer.scroll) / scale.0;
    for (_, node, mut scroll) in roots.iter_mut().filter(|root| *root.0 == Layer::Page && by != 0.0)
    {
        let hidden = (node.content_size().y - node.size().y) * node.inverse_scale_factor();
        scroll.y = (scroll.y + by).min(hidden).max(0.0);
    }
}
