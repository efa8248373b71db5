// Command kernelgen holds the source of the pose kernels, and writes them for each CPU into the current folder.
package main

import (
	"fmt"
	"log"
	"os"
	"reflect"

	"github.com/takt3d/takt/internal/gen/lane"
	"github.com/takt3d/takt/systems/internal/rig/layout"
)

type joint struct {
	position, scale lane.Vec
	rotation        lane.Quat
}

func readJoint(p *lane.Program, table string) joint {
	get := lane.Getter(p.Record(table, "Item").Get)
	return joint{get.Vec("Position"), get.Vec("Scale"), get.Quat("Rotation")}
}

func writeJoint(p *lane.Program, j joint) {
	out := p.Record("Out", "Item")
	set := lane.Setter(out.Set)
	set.Quat("Position", lane.Quat{V: j.position, W: p.Const(0)})
	set.Quat("Rotation", j.rotation)
	set.Quat("Scale", lane.Quat{V: j.scale, W: p.Const(0)})
	out.Flush("Item")
}

func lerp(a, b, t lane.F) lane.F { return a.Add(b.Sub(a).Mul(t)) }

func lerpVec(a, b lane.Vec, t lane.F) lane.Vec {
	return lane.Each(func(i int) lane.F { return lerp(a[i], b[i], t) })
}

// nlerp takes rotations on one side of the sphere.
func nlerp(a, b lane.Quat, t lane.F) lane.Quat {
	return lane.Quat{V: lerpVec(a.V, b.V, t), W: lerp(a.W, b.W, t)}.Normalize()
}

// beside returns b or -b, whichever is on a's side, so that a blend takes the shorter arc.
func beside(a, b lane.Quat) lane.Quat {
	opposed := a.V.Dot(b.V).Add(a.W.Mul(b.W)).Less(a.W.Const(0))
	flip := func(f lane.F) lane.F { return opposed.Select(f.Neg(), f) }
	return lane.Quat{V: lane.Each(func(i int) lane.F { return flip(b.V[i]) }), W: flip(b.W)}
}

func weightOf(p *lane.Program, part string) lane.F {
	return p.Uniform("Fraction").Mul(p.Record("Cover", "Item").Get(part)).Mul(p.Record("Mask", "Item").Get(part))
}

// sample goes between two rows of keys.
func sample(p *lane.Program) {
	a, b, t := readJoint(p, "A"), readJoint(p, "B"), p.Uniform("Fraction")
	writeJoint(p, joint{lerpVec(a.position, b.position, t), lerpVec(a.scale, b.scale, t), nlerp(a.rotation, b.rotation, t)})
}

// blend moves Out towards A.
func blend(p *lane.Program) {
	out, a := readJoint(p, "Out"), readJoint(p, "A")
	writeJoint(p, joint{
		lerpVec(out.position, a.position, weightOf(p, "Position")),
		lerpVec(out.scale, a.scale, weightOf(p, "Scale")),
		nlerp(out.rotation, beside(out.rotation, a.rotation), weightOf(p, "Rotation")),
	})
}

// add moves Out by how far A is from B.
func add(p *lane.Program) {
	out, a, b := readJoint(p, "Out"), readJoint(p, "A"), readJoint(p, "B")
	none := lane.Quat{V: p.Zero(), W: p.Const(1)}
	turn := nlerp(none, beside(none, b.rotation.Inverse().Mul(a.rotation)), weightOf(p, "Rotation"))
	moved := func(out, a, b lane.Vec, weight lane.F) lane.Vec {
		return lane.Each(func(i int) lane.F { return out[i].Add(a[i].Sub(b[i]).Mul(weight)) })
	}
	writeJoint(p, joint{
		moved(out.position, a.position, b.position, weightOf(p, "Position")),
		moved(out.scale, a.scale, b.scale, weightOf(p, "Scale")),
		out.rotation.Mul(turn),
	})
}

type matrix [3][4]lane.F

func cell(row, column int) string { return fmt.Sprintf("Rows[%d][%d]", row, column) }

func readMatrix(r *lane.Record) (m matrix) {
	for i := range 12 {
		m[i/4][i%4] = r.Get(cell(i/4, i%4))
	}
	return m
}

// writeProduct goes a row at a time, which keeps fewer values alive.
func writeProduct(p *lane.Program, table string, a *lane.Record, b matrix) {
	out := p.Record(table, "Item")
	for row := range 3 {
		left := lane.Each(func(k int) lane.F { return a.Get(cell(row, k)) })
		for column := range 4 {
			sum := left.Dot(lane.Each(func(k int) lane.F { return b[k][column] }))
			if column == 3 {
				sum = sum.Add(a.Get(cell(row, 3)))
			}
			out.Set(cell(row, column), sum)
		}
	}
	out.Flush("Item")
}

// compose takes joints into the model's space. A parent must be in an earlier batch.
func compose(p *lane.Program) {
	j, one := readJoint(p, "A"), p.Const(1)
	v, w := j.rotation.V, j.rotation.W
	twice := v.Add(v)
	var local matrix
	for i := range 3 {
		next, last := (i+1)%3, (i+2)%3
		local[i][i] = one.Sub(v[next].Mul(twice[next])).Sub(v[last].Mul(twice[last])).Mul(j.scale[i])
		local[next][i] = v[i].Mul(twice[next]).Add(w.Mul(twice[last])).Mul(j.scale[i])
		local[i][next] = v[i].Mul(twice[next]).Sub(w.Mul(twice[last])).Mul(j.scale[next])
		local[i][3] = j.position[i]
	}
	writeProduct(p, "Nodes", p.Record("Nodes", "Parent"), local)
}

// skin multiplies nodes by their inverse bind matrices.
func skin(p *lane.Program) {
	writeProduct(p, "Skin", p.Record("Nodes", "Parent"), readMatrix(p.Record("Bind", "Item")))
}

func main() {
	pkg := lane.Package{Name: "rig", Generator: "kernelgen", Args: reflect.TypeFor[layout.Args](), Links: reflect.TypeFor[layout.Links]()}
	sample(pkg.New("sample", new(lane.Fields)))
	blend(pkg.New("blend", new(lane.Fields)))
	add(pkg.New("add", new(lane.Fields)))
	compose(pkg.New("compose", new(lane.Fields)))
	skin(pkg.New("skin", new(lane.Fields)))
	files, err := pkg.Files()
	if err != nil {
		log.Fatal(err)
	}
	for name, data := range files {
		if err := os.WriteFile(name, data, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
