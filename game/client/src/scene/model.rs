//! Triangles with painted vertices, and the ways to move, paint and join them. There are no
//! textures: every stripe and number is geometry, which is sharp at any size and cheap to fill.

use bevy::{math::Affine3A, prelude::*};
use bytemuck::{Pod, Zeroable};

/// A point of a triangle, with how it is lit and painted.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    /// Zero for a surface that takes no light and no haze.
    pub normal: Vec3,
    pub color: LinearRgba,
    /// How much of an instance's tint it takes, from 0 to 1.
    pub tinted: f32,
    /// How bright its highlight is, from 0 to 1.
    pub gloss: f32,
}

impl Vertex {
    /// A white, matt vertex.
    pub fn new(position: Vec3, normal: Vec3) -> Vertex {
        Vertex { position, normal, color: LinearRgba::WHITE, tinted: 0.0, gloss: 0.0 }
    }
}

/// Triangles, counter-clockwise as seen from outside.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Model {
    /// Joins `other` to this.
    pub fn add(&mut self, other: Model) {
        let base = self.vertices.len() as u32;
        self.vertices.extend(other.vertices);
        self.indices.extend(other.indices.iter().map(|index| base + index));
    }

    /// Adds unlit triangles that all share the first vertex.
    pub fn fan(&mut self, vertices: impl IntoIterator<Item = (Vec3, LinearRgba)>) {
        let base = self.vertices.len() as u32;
        self.push_unlit(vertices);
        let end = self.vertices.len() as u32;
        self.indices.extend((base + 2..end).flat_map(|last| [base, last - 1, last]));
    }

    /// Adds an unlit ribbon through pairs of vertices.
    pub fn ribbon(&mut self, rungs: impl IntoIterator<Item = [(Vec3, LinearRgba); 2]>) {
        let base = self.vertices.len() as u32;
        self.push_unlit(rungs.into_iter().flatten());
        let rungs = (base + 2..self.vertices.len() as u32).step_by(2);
        self.indices.extend(rungs.flat_map(|at| [at - 2, at, at - 1, at - 1, at, at + 1]));
    }

    fn push_unlit(&mut self, vertices: impl IntoIterator<Item = (Vec3, LinearRgba)>) {
        let vertex = |(position, color)| Vertex { color, ..Vertex::new(position, Vec3::ZERO) };
        self.vertices.extend(vertices.into_iter().map(vertex));
    }

    /// Changes every vertex.
    pub fn map(mut self, change: impl FnMut(&mut Vertex)) -> Model {
        self.vertices.iter_mut().for_each(change);
        self
    }

    /// Moved, turned and scaled, but not mirrored.
    pub fn placed(self, place: Affine3A) -> Model {
        let for_normals = place.matrix3.inverse().transpose();
        self.map(|vertex| {
            vertex.position = place.transform_point3(vertex.position);
            vertex.normal = (for_normals * vertex.normal).normalize_or_zero();
        })
    }

    pub fn at(self, offset: Vec3) -> Model {
        self.map(|vertex| vertex.position += offset)
    }

    pub fn turned(self, rotation: Quat) -> Model {
        self.placed(Affine3A::from_quat(rotation))
    }

    pub fn scaled(self, scale: Vec3) -> Model {
        self.placed(Affine3A::from_scale(scale))
    }

    pub fn painted(self, color: Color) -> Model {
        let color = color.to_linear();
        self.map(|vertex| vertex.color = color)
    }

    /// Takes each instance's tint.
    pub fn tinted(self) -> Model {
        self.map(|vertex| vertex.tinted = 1.0)
    }

    pub fn glossy(self, gloss: f32) -> Model {
        self.map(|vertex| vertex.gloss = gloss)
    }

    /// Shown in exactly its own colour.
    pub fn unlit(self) -> Model {
        self.map(|vertex| vertex.normal = Vec3::ZERO)
    }

    /// Seen from the other side.
    pub fn inside_out(mut self) -> Model {
        self.indices.reverse();
        self.map(|vertex| vertex.normal = -vertex.normal)
    }

    /// With flat faces in place of smooth ones.
    pub fn faceted(self) -> Model {
        let triangles = self.indices.as_chunks::<3>().0.iter().flat_map(|triangle| {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize]);
            let normal = (b.position - a.position).cross(c.position - a.position);
            [a, b, c].map(|vertex| Vertex { normal: normal.normalize_or(Vec3::Y), ..vertex })
        });
        Model { vertices: triangles.collect(), indices: (0..self.indices.len() as u32).collect() }
    }

    /// A line around this smooth shape: the inside of a slightly larger copy.
    pub fn outline(&self, width: f32, color: Color) -> Model {
        let swollen = self.clone().map(|vertex| {
            *vertex = Vertex::new(vertex.position + vertex.normal * width, Vec3::ZERO);
        });
        swollen.inside_out().painted(color)
    }
}

impl FromIterator<Model> for Model {
    fn from_iter<I: IntoIterator<Item = Model>>(parts: I) -> Model {
        let mut whole = Model::default();
        parts.into_iter().for_each(|part| whole.add(part));
        whole
    }
}
