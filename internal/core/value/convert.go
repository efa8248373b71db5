package value

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/geom"
)

// Convert reads a value that was stored with a schema into ptr, matching fields by
// name or former name and converting between kinds of number. Fields that were
// not stored are left as they are. What has no place any more is skipped, and
// dropped is told its path.
func (d *Decoder) Convert(s *Schema, p *Plan, ptr unsafe.Pointer, path string, dropped func(path string)) {
	element := func(elem unsafe.Pointer) {
		if p.Kind != Array { // an array's elements have their owner's defaults
			p.Elem.SetDefaults(elem)
		}
		d.Convert(s.Elem, p.Elem, elem, path, dropped)
	}
	switch {
	case s.minSize == 0 || d.Err != nil:
	case s.Kind <= Float && p.Kind <= Float:
		p.setNumber(ptr, d.number(s))
	case s.Kind == p.Kind && (s.Kind == String || s.Kind == Shared):
		d.Value(p, ptr)
	case s.Kind == Struct && p.Kind == Struct:
		d.convertFields(s, p, ptr, path, dropped)
	case s.Kind == Slice && p.Kind == Slice:
		d.slice(p, ptr, s.Elem.minSize, element)
	case s.Kind == Array && p.Kind == Slice:
		d.fill(p, ptr, d.bounded(uint64(s.Size), s.Elem.minSize), element)
	case (s.Kind == Array || s.Kind == Slice) && p.Kind == Array:
		d.elements(s, func(i int) {
			if i < p.Len {
				element(p.Elem.Index(ptr, i))
			} else {
				dropped(fmt.Sprintf("%s[%d:]", path, p.Len))
				d.Walk(s.Elem, "", nil)
			}
		})
	case s.Kind == Map && p.Kind == Map:
		merged := d.mapOf(p, ptr, s.Key.minSize+s.Elem.minSize, func(key, elem unsafe.Pointer) {
			d.Convert(s.Key, p.Key, key, path, dropped)
			element(elem)
		})
		if merged {
			dropped(path + "[keys that are now equal]")
		}
	default:
		dropped(path)
		d.Walk(s, "", nil)
	}
}

// SetDefaults calls the value's method of that name, if it has one.
func (p *Plan) SetDefaults(ptr unsafe.Pointer) {
	if v, ok := reflect.NewAt(p.Type, ptr).Interface().(interface{ SetDefaults() }); ok {
		v.SetDefaults()
	}
}

func (d *Decoder) convertFields(s *Schema, p *Plan, ptr unsafe.Pointer, path string, dropped func(string)) {
	for _, stored := range s.Fields {
		i := slices.IndexFunc(p.Fields, func(f Field) bool { return f.Name == stored.Name })
		if i < 0 {
			i = slices.IndexFunc(p.Fields, func(f Field) bool { return slices.Contains(f.Former, stored.Name) })
		}
		if i >= 0 {
			d.Convert(stored.Schema, p.Fields[i].Plan, unsafe.Add(ptr, p.Fields[i].Offset), path+"."+stored.Name, dropped)
		} else if stored.Schema.minSize > 0 {
			dropped(path + "." + stored.Name)
			d.Walk(stored.Schema, "", nil)
		}
	}
}

// elements calls read for each element of a stored array, slice or map.
func (d *Decoder) elements(s *Schema, read func(i int)) {
	n, size := s.Size, s.Elem.minSize
	if s.Kind == Map {
		size += s.Key.minSize
	}
	if s.Kind != Array {
		n, _ = d.enter(size)
		defer func() { d.depth-- }()
	}
	for i := 0; i < n && size > 0 && d.Err == nil; i++ {
		read(i)
	}
}

// number is a stored number of any kind: whole holds its bits unless it is a Float.
type number struct {
	kind  Kind
	whole uint64
	real  float64
}

func (d *Decoder) number(s *Schema) number {
	var word [8]byte
	copy(word[:], d.Take(s.Size))
	n := number{kind: s.Kind, whole: binary.LittleEndian.Uint64(word[:])}
	switch shift := 64 - 8*s.Size; {
	case s.Kind == Int:
		n.whole = uint64(int64(n.whole) << shift >> shift)
		n.real = float64(int64(n.whole))
	case s.Kind != Float:
		n.real = float64(n.whole)
	case s.Size == 4:
		n.real = float64(math.Float32frombits(uint32(n.whole)))
	default:
		n.real = math.Float64frombits(n.whole)
	}
	return n
}

// setNumber stores the nearest value that the type can hold.
func (p *Plan) setNumber(ptr unsafe.Pointer, n number) {
	if n.kind == Float {
		n.kind, n.whole = Int, uint64(geom.ToInt(math.Round(n.real)))
	}
	negative, limit := n.kind == Int && int64(n.whole) < 0, uint64(math.MaxUint64)>>(64-8*p.Size)
	switch v := p.At(ptr); {
	case p.Kind == Bool:
		v.SetBool(n.real != 0)
	case p.Kind == Float:
		v.SetFloat(n.real)
	case p.Kind == Uint && negative:
		v.SetUint(0)
	case p.Kind == Uint:
		v.SetUint(min(n.whole, limit))
	case negative:
		v.SetInt(max(int64(n.whole), -int64(limit/2)-1))
	default:
		v.SetInt(int64(min(n.whole, limit/2)))
	}
}

// Walk reads a stored value without a type. Unless visit is nil, it is given the
// path and the text of each field.
func (d *Decoder) Walk(s *Schema, path string, visit func(path, text string)) {
	within := func(step string) string {
		if visit == nil {
			return ""
		}
		return path + step
	}
	text := ""
	switch {
	case s.minSize == 0 || d.Err != nil:
		return
	case s.Kind == Struct:
		for _, f := range s.Fields {
			d.Walk(f.Schema, within("."+f.Name), visit)
		}
		return
	case s.Elem != nil:
		d.elements(s, func(i int) {
			if s.Kind == Map {
				d.Walk(s.Key, within(fmt.Sprintf("[key %d]", i)), visit)
			}
			d.Walk(s.Elem, within(fmt.Sprintf("[%d]", i)), visit)
		})
		return
	case s.Kind == String:
		text = strconv.Quote(d.Text())
	case s.Kind == Shared:
		if entry := d.sharedEntry(); entry != nil && visit != nil {
			if entry.digest == 0 {
				entry.digest = xxh3.Hash(entry.data)
			}
			text = fmt.Sprintf("#%016x", entry.digest)
		}
	default:
		text = d.number(s).String()
	}
	if visit != nil {
		visit(path, text)
	}
}

func (n number) String() string {
	switch n.kind {
	case Bool:
		return strconv.FormatBool(n.whole != 0)
	case Int:
		return strconv.FormatInt(int64(n.whole), 10)
	case Uint:
		return strconv.FormatUint(n.whole, 10)
	}
	return strconv.FormatFloat(n.real, 'g', -1, 64)
}
