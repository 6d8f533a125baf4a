//! The plain white shapes that every model is built from.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::prelude::*;

use super::model::{Model, Vertex};

/// A sheet of `columns` by `rows` quads. It faces whoever sees columns go right and rows go up.
pub fn grid(columns: u32, rows: u32, vertex: impl Fn(u32, u32) -> Vertex) -> Model {
    let cells = |columns, rows| (0..rows).flat_map(move |y| (0..columns).map(move |x| (x, y)));
    let quad = |(x, y)| {
        let (low, high) = (y * (columns + 1) + x, (y + 1) * (columns + 1) + x);
        [[low, low + 1, high + 1], [low, high + 1, high]]
    };
    let vertices: Vec<_> = cells(columns + 1, rows + 1).map(|(x, y)| vertex(x, y)).collect();
    // Where a row closes to a point, as at a pole, half of each quad has no area.
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
        (b - a).cross(c - a).length() > 1e-7
    };
    let indices = cells(columns, rows).flat_map(quad).filter(has_area).flatten().collect();
    Model { vertices, indices }
}

/// A profile of `(radius, height)` points, from the bottom up, spun around the y axis.
pub fn lathe(profile: &[Vec2], sides: u32) -> Model {
    let last = profile.len() - 1;
    grid(sides, last as u32, |side, row| {
        let row = row as usize;
        let point = profile[row];
        let before = (point - profile[row.saturating_sub(1)]).normalize_or_zero();
        let after = (profile[last.min(row + 1)] - point).normalize_or_zero();
        let normal = -(before + after).normalize_or(Vec2::Y).perp();
        let normal = if point.x < 1e-4 { Vec2::Y * normal.y.signum() } else { normal };
        let turn = Quat::from_rotation_y(side as f32 / sides as f32 * TAU);
        Vertex::new(turn * point.extend(0.0), turn * normal.extend(0.0))
    })
}

/// An upright capsule.
pub fn capsule(half_height: f32, radius: f32, sides: u32) -> Model {
    let steps = sides.div_ceil(4);
    let cap = |from: f32, height: f32| {
        let angles = (0..=steps).map(move |step| from + step as f32 / steps as f32 * FRAC_PI_2);
        angles.map(move |angle| Vec2::from_angle(angle) * radius + Vec2::Y * height)
    };
    let mut profile: Vec<_> = cap(-FRAC_PI_2, -half_height).chain(cap(0.0, half_height)).collect();
    profile.dedup();
    lathe(&profile, sides)
}

pub fn sphere(radius: f32, sides: u32) -> Model {
    capsule(0.0, radius, sides)
}

/// A cone that stands on the origin.
pub fn cone(radius: f32, height: f32, sides: u32) -> Model {
    lathe(&[vec2(radius, 0.0), vec2(0.0, height)], sides)
}

/// An open tube between two points.
pub fn rod(from: Vec3, to: Vec3, radius: f32, sides: u32) -> Model {
    let tube = lathe(&[vec2(radius, 0.0), vec2(radius, from.distance(to))], sides);
    tube.turned(Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y))).at(from)
}

/// A copy of `face`, which looks along +z, on each side of a cube.
pub fn six_sides(face: &Model) -> Model {
    let around = [0.0, FRAC_PI_2, PI, -FRAC_PI_2].map(Quat::from_rotation_y);
    let ends = [FRAC_PI_2, -FRAC_PI_2].map(Quat::from_rotation_x);
    around.into_iter().chain(ends).map(|turn| face.clone().turned(turn)).collect()
}

/// A box with these half extents.
pub fn cuboid(half: Vec3) -> Model {
    six_sides(&panel(Vec2::ONE).at(Vec3::Z)).scaled(half)
}

/// A box whose edges are rounded by `radius`.
pub fn rounded(half: Vec3, radius: f32) -> Model {
    const STOPS: [f32; 4] = [-2.0, -1.0, 1.0, 2.0];
    let position = |x: u32, y: u32| vec3(STOPS[x as usize], STOPS[y as usize], 2.0);
    let core = (half - radius).max(Vec3::ZERO);
    six_sides(&grid(3, 3, |x, y| Vertex::new(position(x, y), Vec3::Z))).map(|vertex| {
        let side = vertex.position.signum();
        vertex.normal = (vertex.position - side).normalize();
        vertex.position = side * core + vertex.normal * radius;
    })
}

/// A rectangle that looks along +z.
pub fn panel(half: Vec2) -> Model {
    let position = |x, y| (vec2(x as f32, y as f32) * 2.0 - 1.0) * half;
    grid(1, 1, |x, y| Vertex::new(position(x, y).extend(0.0), Vec3::Z))
}

/// Part of a ring that looks along +z, between two radii and two angles.
pub fn arc(radii: [f32; 2], angles: [f32; 2], steps: u32) -> Model {
    grid(1, steps, |edge, step| {
        let angle = angles[0].lerp(angles[1], step as f32 / steps as f32);
        Vertex::new((Vec2::from_angle(angle) * radii[edge as usize]).extend(0.0), Vec3::Z)
    })
}

/// A disc that looks along +z.
pub fn disc(radius: f32, sides: u32) -> Model {
    arc([0.0, radius], [0.0, TAU], sides)
}

/// A line with round joints through `points`, looking along +z.
pub fn stroke(points: &[Vec2], width: f32) -> Model {
    let joints = points.iter().map(|point| disc(width / 2.0, 6).at(point.extend(0.0)));
    let segments = points.windows(2).map(|ends| {
        let along = ends[1] - ends[0];
        panel(vec2(along.length(), width) / 2.0)
            .turned(Quat::from_rotation_z(along.to_angle()))
            .at(ends[0].midpoint(ends[1]).extend(0.0))
    });
    joints.chain(segments).collect()
}

/// Lays a shape that looks along +z on the ground, at `height`.
pub fn laid(flat: Model, height: f32) -> Model {
    flat.turned(Quat::from_rotation_x(-FRAC_PI_2)).at(Vec3::Y * height)
}

/// Bends a shape that looks along +z onto the front of a capsule, or of a sphere.
pub fn wrapped(flat: Model, half_height: f32, radius: f32) -> Model {
    flat.map(|vertex| {
        let Vec3 { x, y, z } = vertex.position;
        let on_axis = y.clamp(-half_height, half_height);
        let offset = vec2(x, y - on_axis);
        let (sin, cos) = (offset.length() / radius).sin_cos();
        vertex.normal = (offset.normalize_or_zero() * sin).extend(cos);
        vertex.position = Vec3::Y * on_axis + vertex.normal * (radius + z);
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The renderer drops back faces, so a shape wound the wrong way would vanish.
    #[test]
    fn every_shape_is_wound_the_way_its_normals_point() {
        let shapes = [
            ("capsule", capsule(0.4, 0.5, 12)),
            ("cone", cone(1.0, 2.0, 8)),
            ("rod", rod(Vec3::X, Vec3::NEG_Z, 0.1, 6)),
            ("cuboid", cuboid(vec3(1.0, 2.0, 3.0))),
            ("rounded", rounded(vec3(1.0, 2.0, 3.0), 0.2)),
            ("laid", laid(disc(1.0, 8), 0.0)),
            ("wrapped", wrapped(stroke(&[Vec2::ZERO, Vec2::splat(0.2)], 0.1), 0.0, 1.0)),
            ("inside out", sphere(1.0, 8).inside_out()),
        ];
        for (name, shape) in shapes {
            for triangle in shape.indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|index| shape.vertices[index as usize]);
                let facing = (b.position - a.position).cross(c.position - a.position);
                assert!(facing.dot(a.normal) > -1e-6, "{name}");
            }
        }
    }
}
