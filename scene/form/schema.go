package form

import "github.com/takt3d/takt/internal/stock/codec"

// Kind is a way in which a value is spelled.
type Kind uint8

// The kinds.
const (
	OtherKind    Kind = iota // JSON of which no more is known
	BoolKind                 // true or false
	IntKind                  // a whole number
	FloatKind                // a number, "inf" or "-inf"
	TextKind                 // a string
	PathKind                 // an asset's path, from the file
	EnumKind                 // one of Names
	VectorKind               // a list of Len numbers
	RotationKind             // a quaternion
	ColorKind                // "#rrggbb", or a list in linear light
	EntityKind               // an entity's name
	PlaceKind                // a point, or an entity's name
	ObjectKind               // some of Members
	ListKind                 // Elems: exactly Len of them, unless that is 0
	MapKind                  // Elems under any keys
)

// Schema says how a value is spelled, for an editor to show it. That of a type that holds itself has a loop.
type Schema struct {
	Kind    Kind
	Names   []string
	Len     int
	Elem    *Member
	Members []Member
	// Short is the key of the member that a bare value stands for, if there is one.
	Short string
}

// Member is a key of an object, or an element of a list or a map.
type Member struct {
	Key    string
	Former []string // other keys that it is read under
	// Default is the JSON of its value where a file leaves it out.
	Default string
	// OneOf marks members of which an object has exactly one, as with a collider's shapes. Default is then a value to start from.
	OneOf bool
	*Schema
}

// Components describes the keys that an entity may have in this program.
func Components() []Member { return describe(codec.Components()) }

// Settings describes the keys that stand at the top of a file, such as "environment".
func Settings() []Member { return describe(codec.Settings()) }

// Resources describes the keys that a file's "resources" may have.
func Resources() []Member { return describe(codec.Resources(codec.Components())) }

func describe(forms []codec.Form) []Member {
	var d codec.Describer
	members, done := make([]Member, len(forms)), exported{}
	for i, f := range forms {
		members[i] = done.member(*d.Fresh(f.Type.Type))
		members[i].Key, members[i].Former = f.Key, []string{f.Type.Name}
	}
	return members
}

// exported holds the schemas that have been converted.
type exported map[*codec.Schema]*Schema

func (done exported) member(m codec.Member) Member {
	s := done[m.Schema]
	if s == nil {
		s = &Schema{Kind: Kind(m.Kind), Names: m.Names, Len: m.Len, Short: m.Short}
		done[m.Schema] = s
		if m.Elem != nil {
			s.Elem = new(done.member(*m.Elem))
		}
		for _, inner := range m.Members {
			s.Members = append(s.Members, done.member(inner))
		}
	}
	return Member{Key: m.Key, Former: m.Former, Default: m.Default, OneOf: m.OneOf, Schema: s}
}
