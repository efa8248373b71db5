package codec

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/jsonc"
)

// File is what all readers of one scene share.
type File struct {
	Assets  AssetRoot
	Prefabs map[string]jsonc.Position
	Items   []jsonc.Position // the entities
	Names   map[string]int   // place in Items, or Ambiguous
	// Made holds costly values that a rewritten model stands in for by a text.
	Made map[string]Made
	// Paths are the assets that it names.
	Paths map[string]struct{}
	// Lasting, unless it is 0, is where the text starts that an editor replaces between reads.
	Lasting jsonc.Position

	built map[jsonc.Position]any
	memos map[any]any
}

// Lasts reports whether what stands at a position will still be there for later reads.
func (f *File) Lasts(at jsonc.Position) bool { return f.Lasting == 0 || at < f.Lasting }

// Scope is the entities that the one being read can name.
type Scope interface {
	// Find returns an entity's place, which may be Ambiguous.
	Find(name string) (place int, found bool)
	// Has reports whether the entity at a place has any of some keys.
	Has(place int, keys ...string) bool
}

// Made is a value, or why it could not be made.
type Made struct {
	Value any
	Err   error
}

// Ambiguous is the place of a name that several entities have.
const Ambiguous = -1

// NewFile returns the description of a scene that has yet to be outlined.
func NewFile(root AssetRoot, made map[string]Made) *File {
	return &File{
		Assets: root, Made: made, Prefabs: map[string]jsonc.Position{}, Names: map[string]int{}, Paths: map[string]struct{}{},
		built: map[jsonc.Position]any{}, memos: map[any]any{},
	}
}

// Memo returns the file's own T, zero at first, for what its values may share.
func Memo[T any](f *File) *T {
	key := reflect.TypeFor[T]()
	if f.memos[key] == nil {
		f.memos[key] = new(T)
	}
	return f.memos[key].(*T)
}

// Reader reads the values of one scene. It runs once to check the file, with no
// entities, and again for each spawn.
type Reader struct {
	*jsonc.Reader
	File     *File
	Entities []ecs.Entity // by place in the file; nil while checking
	Tick     uint64       // on which they are spawned
	Scope    Scope
	scratch  []scratchValue // by Type.ID: where a component is read into
}

// Cached returns what build made for the value here when the file was checked, so
// that costly values such as meshes are made once and shared.
func Cached[T any](r *Reader, build func() T) T {
	at := r.Position()
	if made, ok := r.File.built[at]; ok {
		r.Skip()
		return made.(T)
	}
	made := build()
	if r.Entities == nil && r.Err == nil && r.File.Lasts(at) {
		r.File.built[at] = made
	}
	return made
}

// Read reads any type that a scene can hold, over what dst has.
func Read[T any](r *Reader, dst *T) { r.Value(reflect.ValueOf(dst).Elem()) }

// Component reads a whole component or setting, and validates it.
func (r *Reader) Component(v reflect.Value) {
	at := r.Position()
	r.Value(v)
	if valid, ok := v.Addr().Interface().(interface{ Validate() error }); ok && r.Err == nil {
		if err := valid.Validate(); err != nil {
			r.FailAt(at, "%v", err)
		}
	}
}

// Value reads over an Addressable value.
func (r *Reader) Value(v reflect.Value) {
	if r.Null() {
		return
	}
	if c, ok := codecs[v.Type()]; ok {
		c.read(r, v)
		return
	}
	if text, ok := v.Addr().Interface().(encoding.TextUnmarshaler); ok {
		if err := text.UnmarshalText([]byte(r.Text())); err != nil {
			r.Failf("%v", err)
		}
		return
	}
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(r.Bool())
	case v.CanInt():
		limit := int64(math.MaxInt64) >> (64 - v.Type().Bits())
		v.SetInt(r.Int(-limit-1, limit))
	case v.CanUint():
		v.SetUint(r.Uint(uint64(math.MaxUint64) >> (64 - v.Type().Bits())))
	case v.CanFloat():
		r.float(v)
	case v.Kind() == reflect.String:
		v.SetString(r.Text())
	case v.Kind() == reflect.Struct:
		r.Struct(v, nil)
	case v.Kind() == reflect.Map:
		r.mapOf(v)
	default:
		r.list(v)
	}
}

// float also takes "inf" and "-inf", which stand for no limit.
func (r *Reader) float(v reflect.Value) {
	if at := r.Position(); r.Peek() == '"' {
		text := r.Text()
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || !math.IsInf(x, 0) {
			r.FailAt(at, "expected a number, found the text %.40q; leave out the quotes", text)
		}
		v.SetFloat(x)
	} else if x := r.Number(); v.OverflowFloat(x) {
		r.Failf("%v is too large", x)
	} else {
		v.SetFloat(x)
	}
}

// Struct reads a struct field by field. If other is not nil it is offered each
// Key first, and otherKeys are those that it takes.
func (r *Reader) Struct(v reflect.Value, other func(key string) bool, otherKeys ...string) {
	fields := FieldsOf(v.Type())
	if i := slices.IndexFunc(fields, func(f Field) bool { return f.short }); i >= 0 && r.Peek() != '{' {
		r.field(v, &fields[i])
		return
	}
	if len(fields) == 0 && r.Peek() == 't' && r.Bool() { // a tag: "pickup": true
		return
	}
	for key := range r.Object() {
		if other != nil && other(key) {
			continue
		}
		i := slices.IndexFunc(fields, func(f Field) bool {
			return jsonc.Is(key, f.Key) || slices.ContainsFunc(f.former, func(name string) bool { return jsonc.Is(key, name) })
		})
		if i >= 0 {
			r.field(v, &fields[i])
			continue
		}
		known := slices.Clone(otherKeys)
		for _, f := range fields {
			known = append(known, f.Key)
		}
		r.UnknownKey(key, known...)
	}
}

func (r *Reader) field(v reflect.Value, f *Field) {
	if dst := v.FieldByIndex(f.Index); f.Path && dst.Kind() == reflect.String {
		dst.SetString(r.path())
	} else {
		r.Value(dst)
	}
}

func (r *Reader) list(v reflect.Value) {
	at, n := r.Position(), 0
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	}
	for i := range r.Array() {
		if v.Kind() == reflect.Slice {
			v.Grow(1)
			v.SetLen(i + 1)
			SetDefaults(v.Index(i))
		}
		n++
		if i < v.Len() {
			r.Value(v.Index(i))
		} else {
			r.Skip()
		}
	}
	if n != v.Len() {
		r.FailAt(at, "expected %d values, found %d", v.Len(), n)
	}
}

// mapOf reads an object if the keys are text, and otherwise a list of [key, value] pairs.
func (r *Reader) mapOf(v reflect.Value) {
	t := v.Type()
	v.Set(reflect.MakeMap(t))
	entry := func() (key, elem reflect.Value) {
		key, elem = reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		SetDefaults(elem)
		return key, elem
	}
	if t.Key().Kind() == reflect.String {
		for name := range r.Map() {
			key, elem := entry()
			key.SetString(name)
			r.Value(elem)
			v.SetMapIndex(key, elem)
		}
		return
	}
	for range r.Array() {
		key, elem := entry()
		n := 0
		for range r.Array() {
			n++
			if n == 1 {
				r.Value(key)
			} else {
				r.Value(elem)
			}
		}
		if n != 2 {
			r.Failf("expected a [key, value] pair")
		}
		if v.MapIndex(key).IsValid() {
			r.Failf("the key %.60s is given twice", fmt.Sprint(key))
		}
		v.SetMapIndex(key, elem)
	}
}

// Numbers reads a list of exactly so many numbers.
func (r *Reader) Numbers(layout string, dst ...*float64) {
	at, n := r.Position(), 0
	if r.Peek() != '[' {
		r.Expected(layout)
	}
	for i := range r.Array() {
		if x := r.Number(); i < len(dst) {
			*dst[i] = x
		}
		n++
	}
	if n != len(dst) {
		r.FailAt(at, "expected %s, found %d numbers", layout, n)
	}
}
