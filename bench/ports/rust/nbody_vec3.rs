use crate::support::mix_rounded;
use std::ops::{Add, Mul, Sub};

const STEPS: usize = 40;

#[derive(Clone, Copy, Default)]
struct Vec3(f64, f64, f64);

impl Add for Vec3 {
    type Output = Self;
    fn add(self, v: Self) -> Self {
        Self(self.0 + v.0, self.1 + v.1, self.2 + v.2)
    }
}

impl Sub for Vec3 {
    type Output = Self;
    fn sub(self, v: Self) -> Self {
        Self(self.0 - v.0, self.1 - v.1, self.2 - v.2)
    }
}

impl Mul<f64> for Vec3 {
    type Output = Self;
    fn mul(self, s: f64) -> Self {
        Self(self.0 * s, self.1 * s, self.2 * s)
    }
}

struct Body {
    position: Vec3,
    velocity: Vec3,
    mass: f64,
}

fn acceleration(body: &Body, bodies: &[Body]) -> Vec3 {
    bodies.iter().filter(|&other| !std::ptr::eq(other, body)).fold(Vec3::default(), |total, other| {
        let delta = other.position - body.position;
        let squared = delta.0 * delta.0 + delta.1 * delta.1 + delta.2 * delta.2 + 0.05;
        total + delta * (other.mass / (squared * squared.sqrt()))
    })
}

fn step(bodies: &mut [Body], dt: f64) {
    for i in 0..bodies.len() {
        bodies[i].velocity = bodies[i].velocity + acceleration(&bodies[i], bodies) * dt;
    }
    for body in bodies {
        body.position = body.position + body.velocity * dt;
    }
}

pub fn run(n: usize) -> u32 {
    let mut seed = 42u64;
    let mut random = || {
        seed = seed * 16807 % 2147483647;
        seed as f64 / 2147483647.0
    };
    let body = |_| {
        let mut vector = |size| Vec3(random() - 0.5, random() - 0.5, random() - 0.5) * size;
        Body { position: vector(10.0), velocity: vector(1.0), mass: 0.1 + random() }
    };
    let mut bodies: Vec<Body> = (0..n).map(body).collect();
    for _ in 0..STEPS {
        step(&mut bodies, 0.01);
    }
    let vectors = bodies.iter().flat_map(|body| [body.position, body.velocity]);
    vectors.flat_map(|Vec3(x, y, z)| [x, y, z]).fold(0, |hash, value| mix_rounded(hash, value * 1e4))
}
