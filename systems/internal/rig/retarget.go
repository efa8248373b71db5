package rig

import (
	"slices"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// boneKey makes "mixamorig:LeftHand" and "left_hand" one name.
func boneKey(name string) string {
	name = strings.ToLower(name[strings.LastIndexAny(name, ":|")+1:])
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _.-", r) {
			return -1
		}
		return r
	}, strings.TrimPrefix(name, "mixamorig"))
}

// matchBones returns, for each of the target's nodes, the source's of the same name, or -1.
func matchBones(target, source *assets.Model, renames map[string]string) []int {
	byKey := map[string]int{}
	for i, n := range slices.Backward(source.Nodes) {
		if key := boneKey(n.Name); key != "" && renames[n.Name] == "" {
			byKey[key] = i
		}
	}
	for i, n := range source.Nodes {
		if to := renames[n.Name]; to != "" {
			byKey[boneKey(to)] = i
		}
	}
	match := make([]int, len(target.Nodes))
	for i, n := range target.Nodes {
		if from, ok := byKey[boneKey(n.Name)]; ok {
			match[i] = from
		} else {
			match[i] = -1
		}
	}
	return match
}

const (
	// retargetRate is the keys in a second of a clip whose own keys are too many to follow.
	retargetRate = 60
	// maxRetargetKeys bounds the keys of all the bones together.
	maxRetargetKeys = 1 << 21
)

// alignments returns, for each of the target's bones, the turn in the model's space that makes it point as its namesake does
// at rest: from an A-pose to a T-pose, say. A bone that has no one child to point at, such as a hand, turns with its parent.
func alignments(target *assets.Model, match []int, travels []bool, own, theirs []assets.Affine) []geom.Quat {
	children, child := make([]int, len(match)), make([]int, len(match))
	for i, n := range target.Nodes {
		if match[i] >= 0 && n.Parent >= 0 && len(n.Parts) == 0 {
			children[n.Parent]++
			child[n.Parent] = i
		}
	}
	turns := make([]geom.Quat, len(match))
	for i, n := range target.Nodes {
		turns[i] = geom.Identity()
		if n.Parent >= 0 {
			turns[i] = turns[n.Parent]
		}
		// A foot stays flat on the ground, however high its ankle is.
		if strings.Contains(boneKey(n.Name), "foot") {
			turns[i] = geom.Identity()
		} else if match[i] >= 0 && children[i] == 1 && !travels[i] {
			from, to := own[child[i]].Position.Sub(own[i].Position), theirs[match[child[i]]].Position.Sub(theirs[match[i]].Position)
			if from.Len() > 0 && to.Len() > 0 {
				turns[i] = geom.RotationBetween(turns[i].Rotate(from).Normalize(), to.Normalize()).Mul(turns[i])
			}
		}
	}
	return turns
}

// retarget turns each of the target's bones as far from rest, in the model's space, as its namesake turns. So the two
// skeletons may differ in lengths, units, the axes of their bones and how their limbs rest, but must face one way. Bones keep
// their lengths: only the hips and what is above them travel, by the source's distance times the ratio of the hips' heights.
func retarget(target, source *assets.Model, clip *assets.Clip, renames map[string]string) *assets.Clip {
	match, targetRest, sourceRest := matchBones(target, source, renames), target.Compose(nil, nil), source.Compose(nil, nil)
	hips := hipsOf(target, match)
	if hips < 0 {
		return &assets.Clip{Name: clip.Name, Duration: clip.Duration}
	}
	travels, ratio := make([]bool, len(match)), 1.0
	for node := hips; node >= 0; node = target.Nodes[node].Parent {
		travels[node] = true
	}
	if own, theirs := targetRest[hips].Position.Y, sourceRest[match[hips]].Position.Y; own > 0 && theirs > 0 {
		ratio = own / theirs
	}
	aligned := alignments(target, match, travels, targetRest, sourceRest)
	limit := maxRetargetKeys / len(match)
	times, _ := rowTimes(clip, limit)
	if times == nil {
		keys := int(min(clip.Duration*retargetRate, float64(limit))) + 1
		for k := range keys + 1 {
			times = append(times, clip.Duration*float64(k)/float64(keys))
		}
	}
	rotations, positions := make([][]float32, len(match)), make([][]float32, len(match))
	var keyTimes []float32
	var posed assets.Posture
	var theirs []assets.Affine
	own := make([]assets.Affine, len(match))
	for _, at := range times {
		keyTimes = append(keyTimes, float32(at))
		source.Rest(&posed)
		clip.Sample(&posed, at, 1, nil)
		theirs = source.Compose(theirs, &posed)
		for i, n := range target.Nodes {
			parent, local := assets.IdentityAffine, n.Transform
			if n.Parent >= 0 {
				parent = own[n.Parent]
			}
			if from := match[i]; from >= 0 {
				turn := theirs[from].Transform().Rotation.Mul(sourceRest[from].Transform().Rotation.Inverse())
				local.Rotation = parent.Transform().Rotation.Inverse().Mul(turn).Mul(aligned[i]).Mul(targetRest[i].Transform().Rotation).Normalize()
				if back, ok := parent.Inverse(); ok && travels[i] {
					local.Position = back.Point(targetRest[i].Position.AddScaled(theirs[from].Position.Sub(sourceRest[from].Position), ratio))
				}
				j := JointOf(local)
				rotations[i], positions[i] = append(rotations[i], j.Rotation[:]...), append(positions[i], j.Position[:3]...)
			}
			own[i] = parent.Mul(new(local.Affine()))
		}
	}
	out := &assets.Clip{Name: clip.Name, Duration: clip.Duration}
	for i := range match {
		if len(rotations[i]) > 0 {
			out.Tracks = append(out.Tracks, assets.Track{Node: i, Property: assets.Rotation, Times: keyTimes, Values: rotations[i]})
		}
		if len(positions[i]) > 0 && travels[i] {
			out.Tracks = append(out.Tracks, assets.Track{Node: i, Property: assets.Translation, Times: keyTimes, Values: positions[i]})
		}
	}
	return out
}

// hipsOf returns the matched node that is called hips or pelvis, or else the first where the matched ones branch, or -1.
func hipsOf(m *assets.Model, match []int) int {
	children, first := make([]int, len(match)), -1
	for i, n := range slices.Backward(m.Nodes) {
		if match[i] < 0 {
			continue
		}
		if key := boneKey(n.Name); key == "hips" || key == "pelvis" {
			return i
		}
		first = i
		if n.Parent >= 0 && match[n.Parent] >= 0 && len(n.Parts) == 0 {
			children[n.Parent]++
		}
	}
	if branch := slices.IndexFunc(children, func(n int) bool { return n > 1 }); branch >= 0 {
		return branch
	}
	return first
}
