package geom

// Pose is a rigid placement: a rotation, then a translation.
type Pose struct {
	Position Vec3
	Rotation Quat
}

// PoseAt returns an unrotated pose.
func PoseAt(position Vec3) Pose { return Pose{position, Identity()} }

// Apply takes a point from the pose's own space to the outer one.
func (p Pose) Apply(local Vec3) Vec3 { return p.Rotation.Rotate(local).Add(p.Position) }

// Unapply takes a point from the outer space to the pose's own.
func (p Pose) Unapply(point Vec3) Vec3 { return p.Rotation.Unrotate(point.Sub(p.Position)) }

// Mul places child, given in p's space, in the outer space.
func (p Pose) Mul(child Pose) Pose {
	return Pose{p.Apply(child.Position), p.Rotation.Mul(child.Rotation)}
}

// Inverse returns the pose that undoes p.
func (p Pose) Inverse() Pose { return Pose{p.Unapply(Vec3{}), p.Rotation.Inverse()} }

// IsFinite reports whether no component is NaN or infinite.
func (p Pose) IsFinite() bool { return p.Position.IsFinite() && p.Rotation.IsFinite() }
