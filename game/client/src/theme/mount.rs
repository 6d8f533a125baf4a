//! Brings Bevy's entities in line with what the screens described, touching only what changed.

use bevy::prelude::*;

use super::{
    Element, Layer, Ui,
    palette::{CHALK, WELL},
    ui::{Control, Tree},
};
use crate::{schedule::UpdateSystems, sound::Cue};

/// An element as it was last given to Bevy.
struct Mounted {
    entity: Entity,
    element: Element,
    children: Vec<Mounted>,
}

/// What is below a layer's root.
#[derive(Component, Default)]
struct Contents(Vec<Mounted>);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_layers);
    app.add_systems(Update, (mount, end_frame).chain().in_set(UpdateSystems::Mount));
}

fn spawn_layers(mut commands: Commands) {
    for layer in Layer::ALL {
        let node = Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            height: percent(100),
            flex_direction: FlexDirection::Column,
            overflow: if layer == Layer::Page { Overflow::scroll_y() } else { Overflow::visible() },
            ..default()
        };
        commands.spawn((layer, node, GlobalZIndex(layer.z_index()), Contents::default()));
    }
}

fn mount(
    mut commands: Commands,
    mut ui: ResMut<Ui>,
    mut roots: Query<(Entity, &Layer, &mut Contents, &mut ScrollPosition)>,
) {
    for (root, &layer, mut contents, mut scroll) in &mut roots {
        if layer == Layer::Page && ui.page != ui.shown_page {
            scroll.y = 0.0;
        }
        let trees = std::mem::take(&mut ui.layers[layer as usize]);
        reconcile(&mut commands, root, &mut contents.0, trees);
    }
}

fn end_frame(mut ui: ResMut<Ui>, mut cues: MessageWriter<Cue>) {
    let (page, first) = (ui.page.take(), ui.first.take());
    let kept = ui.focus.as_ref().is_some_and(|focus| ui.order.contains(focus));
    if page != ui.shown_page || !kept {
        let first = first.filter(|first| ui.order.contains(first));
        ui.focus = page.as_ref().and(first.or_else(|| ui.order.first().cloned()));
    }
    ui.shown_page = page;
    ui.acts.clear();
    (ui.back, ui.clicked_outside) = (false, false);
    cues.write_batch(ui.cues.drain(..));
}

fn reconcile(commands: &mut Commands, parent: Entity, old: &mut Vec<Mounted>, new: Vec<Tree>) {
    // A text cannot become a box, so entities are reused only up to the first such change.
    let alike =
        |(old, new): &(&Mounted, &Tree)| old.element.words.is_some() == new.element.words.is_some();
    let reused = old.iter().zip(&new).take_while(alike).count();
    for gone in old.drain(reused..) {
        commands.entity(gone.entity).despawn();
    }
    for (index, tree) in new.into_iter().enumerate() {
        if index >= reused {
            let entity = commands.spawn((Node::default(), ChildOf(parent))).id();
            old.push(Mounted { entity, element: Element::default(), children: Vec::new() });
        }
        let mounted = &mut old[index];
        if mounted.element != tree.element {
            restyle(commands.entity(mounted.entity), &mounted.element, &tree.element);
            mounted.element = tree.element;
        }
        reconcile(commands, mounted.entity, &mut mounted.children, tree.children);
    }
}

fn restyle(mut entity: EntityCommands, old: &Element, new: &Element) {
    entity.insert((new.fill, new.edge, new.transform));
    if old.node != new.node {
        entity.insert(new.node.clone());
    }
    match new.ringed {
        true => entity.insert(Outline::new(px(3), px(2), CHALK)),
        false => entity.remove::<Outline>(),
    };
    match &new.control {
        Some(control) => entity.insert(control.clone()),
        None => entity.remove::<Control>(),
    };
    if let Some(words) = new.words.as_ref().filter(|_| old.words != new.words) {
        entity.insert((
            Text::new(words.text.clone()),
            TextFont::from_font_size(words.size),
            TextColor(words.color),
            TextLayout::new(words.justify, words.linebreak),
        ));
        let offset = Vec2::new(0.0, (words.size / 14.0).max(1.5));
        match words.shadowed {
            true => entity.insert(TextShadow { offset, color: WELL }),
            false => entity.remove::<TextShadow>(),
        };
    }
}
