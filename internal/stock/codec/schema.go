package codec

import (
	"bufio"
	"encoding"
	"reflect"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
)

// Kind is form.Kind, which documents the values.
type Kind uint8

// The kinds.
const (
	OtherKind Kind = iota
	BoolKind
	IntKind
	FloatKind
	TextKind
	PathKind
	EnumKind
	VectorKind
	RotationKind
	ColorKind
	EntityKind
	PlaceKind
	ObjectKind
	ListKind
	MapKind
)

// Schema is form.Schema.
type Schema struct {
	Kind    Kind
	Names   []string
	Len     int
	Elem    *Member
	Members []Member
	Short   string
}

// Member is form.Member.
type Member struct {
	Key     string
	Former  []string
	Default string
	OneOf   bool
	*Schema
}

// descriptions is filled by init functions, and only read after that.
var descriptions = map[reflect.Type]func(*Describer, reflect.Value) *Schema{}

// Describe says how a type that was given to [Define] is spelled. Without it, an editor shows the bare text.
func Describe[T any](describe func() *Schema) {
	descriptions[reflect.TypeFor[T]()] = func(*Describer, reflect.Value) *Schema { return describe() }
}

// SpelledAs says that T is spelled as another type is.
func SpelledAs[T, Spelled any]() {
	descriptions[reflect.TypeFor[T]()] = func(d *Describer, _ reflect.Value) *Schema { return d.Fresh(reflect.TypeFor[Spelled]()).Schema }
}

// SpelledByFields says that T is spelled field by field, after some members of its own.
func SpelledByFields[T any](first func(*Describer) []Member) {
	descriptions[reflect.TypeFor[T]()] = func(d *Describer, v reflect.Value) *Schema {
		s := d.object(v)
		if first != nil {
			s.Members = append(first(d), s.Members...)
		}
		return s
	}
}

func init() {
	Describe[geom.Vec2](func() *Schema { return &Schema{Kind: VectorKind, Len: 2} })
	Describe[geom.Vec3](func() *Schema { return &Schema{Kind: VectorKind, Len: 3} })
	Describe[geom.Quat](func() *Schema { return &Schema{Kind: RotationKind} })
	Describe[assets.Color](func() *Schema { return &Schema{Kind: ColorKind} })
	Describe[ecs.Entity](func() *Schema { return &Schema{Kind: EntityKind} })
	Describe[ecs.Relation](func() *Schema { return &Schema{Kind: EntityKind} })
	SpelledAs[ecs.Timer, timerForm]()
}

// Describer makes schemas. The zero value is ready.
type Describer struct {
	fresh map[reflect.Type]*Member // which also ends the walk of a type that holds itself
	world *ecs.World
}

// Fresh describes a value that starts from its type's own defaults.
func (d *Describer) Fresh(t reflect.Type) *Member {
	if d.fresh == nil {
		d.fresh, d.world = map[reflect.Type]*Member{}, ecs.NewWorld()
	}
	if m := d.fresh[t]; m != nil {
		return m
	}
	v := reflect.New(t).Elem()
	SetDefaults(v)
	m := &Member{Default: d.spell(v), Schema: new(Schema)}
	d.fresh[t] = m
	*m.Schema = *d.schema(v)
	return m
}

// spell returns null for a value that no file can hold.
func (d *Describer) spell(v reflect.Value) string {
	var text strings.Builder
	w := Writer{Writer: bufio.NewWriterSize(&text, 64), World: d.world, RelPath: func(path string) string { return path }}
	w.Value(v)
	if w.Flush() != nil || w.Err != nil {
		return "null"
	}
	return text.String()
}

func (d *Describer) schema(v reflect.Value) *Schema {
	t := v.Type()
	_, hasCodec := codecs[t]
	_, isText := v.Addr().Interface().(encoding.TextUnmarshaler)
	switch {
	case descriptions[t] != nil:
		return descriptions[t](d, v)
	case enums[t] != nil:
		return &Schema{Kind: EnumKind, Names: enums[t]}
	case hasCodec:
		return &Schema{}
	case isText || v.Kind() == reflect.String:
		return &Schema{Kind: TextKind}
	case v.Kind() == reflect.Bool:
		return &Schema{Kind: BoolKind}
	case v.CanInt() || v.CanUint():
		return &Schema{Kind: IntKind}
	case v.CanFloat():
		return &Schema{Kind: FloatKind}
	case v.Kind() == reflect.Struct:
		return d.object(v)
	case v.Kind() == reflect.Array:
		return &Schema{Kind: ListKind, Len: t.Len(), Elem: d.Fresh(t.Elem())}
	case v.Kind() == reflect.Slice:
		return &Schema{Kind: ListKind, Elem: d.Fresh(t.Elem())}
	case v.Kind() == reflect.Map && t.Key().Kind() == reflect.String:
		return &Schema{Kind: MapKind, Elem: d.Fresh(t.Elem())}
	}
	return &Schema{}
}

// object takes the defaults of the fields from v, since an outer struct's may differ from an inner one's own.
func (d *Describer) object(v reflect.Value) *Schema {
	s := &Schema{Kind: ObjectKind}
	for _, f := range FieldsOf(v.Type()) {
		field := v.FieldByIndex(f.Index)
		m := Member{Key: f.Key, Former: f.former, Default: d.spell(field), Schema: d.schema(field)}
		if f.Path && field.Kind() == reflect.String {
			m.Schema = &Schema{Kind: PathKind}
		}
		if f.short && s.Short == "" {
			s.Short = f.Key
		}
		s.Members = append(s.Members, m)
	}
	return s
}
