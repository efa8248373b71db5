package scene

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/codec"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

// colliderName matches a suffix, before any number that Blender gives a duplicate.
var colliderName = regexp.MustCompile(`(?i)^(.*)-(conv)?col(only)?(\.\d+)?$`)

// object is a JSON object on its way to being read as an entity.
type object map[string]any

// readModel returns a model as a scene, and each entity's parent, or -1.
func (l *levelLoader) readModel(w *ecs.World, file string) (*Scene, []int, error) {
	m, err := systems.SimulationModel(w, file)
	if err != nil {
		return nil, nil, err
	}
	p := l.takePrepared(w, file, m)
	if p == nil {
		p = &preparedLevel{file: file, model: m}
		err = p.rewriteModel(l.root)
	}
	if warn := store.Of(w).Warn; warn != nil && p.ignored != nil {
		warn(p.ignored)
	}
	return p.scene, p.parents, err
}

// rewriteModel rewrites a model as a scene file, so that extras are read and checked as components are everywhere else.
func (p *preparedLevel) rewriteModel(root fs.FS) error {
	m, file := p.model, p.file
	known, world := codec.Components(), m.Compose(nil, nil)
	var entities []object
	ignored, shapes := map[string]bool{}, nodeShapes{}
	for i := range m.Nodes {
		n := &m.Nodes[i]
		entity, parent, transform := extrasOf(n, known, ignored), n.Parent, n.Transform
		if entity["body"] != nil { // physics moves it in the world, not in its parent's space
			parent, transform = -1, world[i].Transform()
		}
		q := transform.Rotation
		entity["transform"] = object{"position": triple(transform.Position), "rotation": [4]float64{q.X, q.Y, q.Z, q.W}, "scale": triple(transform.Scale)}
		describeNode(entity, m, i, path.Base(file), shapes)
		entities, p.parents = append(entities, entity), append(p.parents, parent)
	}
	if len(ignored) > 0 {
		p.ignored = fmt.Errorf("%s: these extras name no component, and are ignored: %.400s; ecs.Register makes a game's own component known",
			file, strings.Join(slices.Sorted(maps.Keys(ignored)), ", "))
	}
	text, err := json.Marshal(object{"version": 1, "entities": entities})
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	p.scene, err = parseText(text, file, codec.AssetRoot{FS: root, Dir: path.Dir(file)}, shapes)
	if err != nil { // the line is of text that nobody wrote
		return errors.New(strings.Replace(err.Error(), "line 1: ", "", 1))
	}
	return nil
}

// extrasOf returns a node's extras that name components, by the components' keys.
func extrasOf(n *assets.Node, known []codec.Form, ignored map[string]bool) object {
	var extras map[string]json.RawMessage
	_ = json.Unmarshal(n.Extras, &extras) // extras that are no object say nothing to us
	entity := object{}
	for _, key := range slices.Sorted(maps.Keys(extras)) {
		typ := codec.Find(known, key)
		if typ == nil {
			ignored[key] = true
			continue
		}
		// In Blender it is easiest to type an object or a list into a text property.
		value, text := extras[key], ""
		if json.Unmarshal(value, &text) == nil && json.Valid([]byte(text)) && strings.ContainsAny(text, "{[") {
			value = json.RawMessage(text)
		}
		// A new property in Blender is the number 1, so that will do for a tag.
		if on, ok := switchOf(value); ok && typ.Type.Kind() == reflect.Struct && len(codec.FieldsOf(typ.Type)) == 0 {
			if !on {
				continue
			}
			value = json.RawMessage("true")
		}
		entity[known[slices.IndexFunc(known, func(f codec.Form) bool { return f.Type == typ })].Key] = value
	}
	return entity
}

// switchOf reads a boolean or a number as on or off.
func switchOf(value json.RawMessage) (on, ok bool) {
	var number float64
	if json.Unmarshal(value, &on) == nil {
		return on, true
	}
	err := json.Unmarshal(value, &number)
	return number != 0, err == nil
}

// describeNode adds the components that come from the node itself, unless its extras have them.
func describeNode(entity object, m *assets.Model, index int, file string, shapes nodeShapes) {
	n, drawn := &m.Nodes[index], true
	name := n.Name
	if match := colliderName.FindStringSubmatch(name); match != nil {
		name, drawn = match[1]+match[4], match[3] == ""
		// A mesh has no inside, so what can move gets a hull.
		shapes.addCollider(entity, m, index, match[2] != "" || isDynamic(entity["body"]))
	}
	set := func(key string, value any) {
		if entity[key] == nil {
			entity[key] = value
		}
	}
	if name != "" {
		set("name", name)
	}
	if len(n.Parts) > 0 && drawn {
		set("model", object{"path": file, "node": fmt.Sprint("#", index)})
	} else if entity["collider"] != nil {
		set("model", object{}) // or it would be drawn as its shape
	}
	if l := n.Light; l != nil {
		set("light", object{
			"kind": []string{"point", "spot", "directional"}[l.Kind], "color": l.Color, "intensity": l.Intensity, "range": l.Range,
			"innerAngle": l.InnerAngle, "outerAngle": l.OuterAngle, "shadows": l.Shadows,
		})
	}
	if c := n.Lens; c != nil {
		set("camera", object{"fov": c.FOV, "height": c.Height, "near": c.Near, "far": c.Far, "off": true})
	}
}

func isDynamic(body any) bool {
	raw, ok := body.(json.RawMessage)
	lower := bytes.ToLower(raw)
	return ok && !bytes.Contains(lower, []byte(`"static"`)) && !bytes.Contains(lower, []byte(`"kinematic"`))
}

// nodeShapes holds the shapes of a model's nodes, so that nodes with one mesh share one shape. A key stands in the
// rewritten text in place of the geometry.
type nodeShapes map[string]codec.Made

// of returns the key of a node's shape, which it makes if it is new.
func (shapes nodeShapes) of(m *assets.Model, index int, hull bool) string {
	n := &m.Nodes[index]
	key := fmt.Appendf(nil, "\x00%t %v", hull, n.Copies) // nobody types the first byte
	for _, part := range n.Parts {
		key = fmt.Appendf(key, " %p", part.Mesh)
	}
	if _, made := shapes[string(key)]; !made {
		var s codec.Made
		switch vertices, triangles := m.Geometry(index); {
		case len(triangles) == 0: // an empty
		case hull:
			s.Value, s.Err = physics.Hull(vertices)
		default:
			s.Value, s.Err = physics.Mesh(physics.MeshDef{Vertices: vertices, Triangles: triangles})
		}
		shapes[string(key)] = s
	}
	return string(key)
}

// addCollider gives the node's geometry as the shape, beside any friction and the like from its extras.
func (shapes nodeShapes) addCollider(entity object, m *assets.Model, index int, hull bool) {
	collider := object{}
	if raw, ok := entity["collider"].(json.RawMessage); ok && (json.Unmarshal(raw, &collider) != nil || collider == nil) {
		return // reading it will say what is wrong
	}
	switch key := shapes.of(m, index, hull); {
	case shapes[key].Value == nil: // Blender shows an empty as a cube of side 2
		collider["box"] = [3]float64{2, 2, 2}
	case hull:
		collider["hull"] = key
	default:
		collider["mesh"] = key
	}
	entity["collider"] = collider
}

func triple(v geom.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }
