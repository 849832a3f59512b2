//! Rotations, as unit quaternions.

#[derive(Clone, Copy, Debug)]
pub struct Rotation([f64; 4]);

impl Rotation {
    /// Rx · Ry · Rz: the turn about z comes first.
    pub fn from_degrees(degrees: [f32; 3]) -> Self {
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let (sin, cos) = (f64::from(degrees[axis]).to_radians() / 2.0).sin_cos();
            let mut parts = [cos, 0.0, 0.0, 0.0];
            parts[axis + 1] = sin;
            Self(parts)
        });
        x.after(y).after(z)
    }

    fn after(self, first: Self) -> Self {
        let ([a, b, c, d], [w, x, y, z]) = (self.0, first.0);
        Self([
            a * w - b * x - c * y - d * z,
            a * x + b * w + c * z - d * y,
            a * y - b * z + c * w + d * x,
            a * z + b * y - c * x + d * w,
        ])
    }

    /// `share` of the way to `other`, at constant speed about one axis, the short way round.
    pub fn toward(self, other: Self, share: f64) -> Self {
        let cos: f64 = self.0.iter().zip(other.0).map(|(a, b)| a * b).sum();
        let angle = cos.abs().min(1.0).acos();
        if angle < 1e-7 {
            return self;
        }
        let (from, to) = (((1.0 - share) * angle).sin(), (share * angle).sin() * cos.signum());
        Self(std::array::from_fn(|part| (self.0[part] * from + other.0[part] * to) / angle.sin()))
    }

    /// By rows, for column vectors.
    pub fn matrix(self) -> [[f64; 3]; 3] {
        let [w, x, y, z] = self.0;
        [
            [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y - w * z), 2.0 * (x * z + w * y)],
            [2.0 * (x * y + w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z - w * x)],
            [2.0 * (x * z - w * y), 2.0 * (y * z + w * x), 1.0 - 2.0 * (x * x + y * y)],
        ]
    }
}
