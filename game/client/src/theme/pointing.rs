//! Operating controls, and scrolling the page, with a mouse or a finger.
//!
//! This reads the window's events in order. Bevy's `Interaction` looks once a frame, and so misses
//! a tap that begins and ends between two slow frames.

use bevy::{input::mouse::MouseScrollUnit, prelude::*, ui::CalculatedClip, window::WindowEvent};

use super::{
    Device, Layer, Ui,
    ui::{Act, Control, Kind},
};

/// A finger that moves further than this, in logical pixels, scrolls and does not tap.
const TAP_SLOP: f32 = 12.0;
/// How far one notch of the wheel scrolls, in logical pixels.
const WHEEL_LINE: f32 = 48.0;
/// A click on this much of a choice's width, from the left, steps back.
const BACK_ARROW: f32 = 0.35;
/// The room left around a control that keys scroll into view, in logical pixels.
const SCROLL_MARGIN: f32 = 60.0;

/// Where a control is, in the window's logical pixels.
#[derive(Clone, Debug)]
pub struct Spot {
    /// The control's label.
    pub id: String,
    /// Its place, which may be scrolled out of the window.
    pub rect: Rect,
    pub(super) kind: Kind,
    visible: Rect,
}

impl Ui {
    /// The frontmost control at a window position.
    pub fn spot_at(&self, position: Vec2) -> Option<&Spot> {
        self.spots.iter().rfind(|spot| spot.visible.contains(position))
    }

    pub(super) fn spot(&self, id: Option<&str>) -> Option<&Spot> {
        self.spots.iter().find(|spot| Some(spot.id.as_str()) == id)
    }
}

fn place(node: &ComputedNode, transform: &UiGlobalTransform) -> Rect {
    Rect::from_center_size(transform.translation, node.size())
}

pub(super) fn find_spots(
    mut ui: ResMut<Ui>,
    window: Single<&Window>,
    stack: Res<bevy::ui::UiStack>,
    controls: Query<(&Control, &ComputedNode, &UiGlobalTransform, Option<&CalculatedClip>)>,
) {
    let scale = window.scale_factor();
    let logical = |rect: Rect| Rect { min: rect.min / scale, max: rect.max / scale };
    let spots = controls.iter_many(&stack.uinodes).map(|(control, node, transform, clip)| {
        let rect = place(node, transform);
        let visible = logical(clip.map_or(rect, |clip| clip.clip.intersect(rect)));
        Spot { id: control.id.clone(), kind: control.kind, rect: logical(rect), visible }
    });
    ui.spots = spots.collect();
}

/// The one pointer that operates controls: the mouse, or the latest finger.
#[derive(Default)]
pub(super) struct Pointer {
    at: Vec2,
    pressed_at: Vec2,
    finger: Option<u64>,
    /// How far to scroll on this frame.
    scroll: f32,
    scrolled_to: Option<String>,
}

impl Pointer {
    fn press(&mut self, ui: &mut Ui) {
        self.pressed_at = self.at;
        ui.held = ui.spot_at(self.at).map(|spot| spot.id.clone());
        ui.set_focus(ui.held.clone());
        self.slide(ui);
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
        let back = spot.kind == Kind::Choice && self.across(spot) < BACK_ARROW;
        ui.acts.push((spot.id.clone(), if back { Act::Nudge(-1) } else { Act::Press }));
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
    scale: Res<UiScale>,
    mut roots: Query<(&Layer, &ComputedNode, &mut ScrollPosition)>,
    plates: Query<(&BackgroundColor, &ComputedNode, &UiGlobalTransform)>,
) {
    let (window, cursor) = *window;
    for event in events.read() {
        match event {
            WindowEvent::TouchInput(touch) => pointer.touch(&mut ui, touch),
            // A captured mouse is steering, wherever its unseen cursor may be.
            _ if !cursor.visible => (ui.hover, ui.held) = (None, None),
            WindowEvent::CursorLeft(_) => ui.hover = None,
            WindowEvent::CursorMoved(moved) => {
                pointer.at = moved.position;
                ui.hover = ui.spot_at(pointer.at).map(|spot| spot.id.clone());
                pointer.slide(&mut ui);
            }
            WindowEvent::MouseButtonInput(click) if click.button == MouseButton::Left => {
                ui.device = Device::Mouse;
                if click.state.is_pressed() {
                    pointer.press(&mut ui);
                    let at = pointer.at * window.scale_factor();
                    ui.clicked_outside = !plates.iter().any(|(fill, node, transform)| {
                        !fill.0.is_fully_transparent() && place(node, transform).contains(at)
                    });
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
