package physics

import (
	"reflect"
	"testing"
)

// packedSize is the size that a type would have with no padding, or -1 if it cannot be hashed as memory.
func packedSize(t reflect.Type) int {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() * packedSize(t.Elem())
	case reflect.Struct:
		size := 0
		for f := range t.Fields() {
			if packedSize(f.Type) < 0 || int(f.Offset) != size {
				return -1
			}
			size += packedSize(f.Type)
		}
		return size
	case reflect.Int8, reflect.Uint8, reflect.Uint16, reflect.Int32, reflect.Uint32, reflect.Int64, reflect.Uint64, reflect.Float32, reflect.Float64:
		return int(t.Size())
	}
	return -1
}

func TestStateHasNoPaddingOrPointersAndEveryTableIsListed(t *testing.T) {
	var state tables
	size := 0
	for _, table := range state.all() {
		if item := table.Item(); packedSize(item) != int(item.Size()) {
			t.Errorf("%v is not plain, packed numbers", item)
		}
		size += int(reflect.TypeOf(table).Elem().Size())
	}
	if size != int(reflect.TypeFor[tables]().Size()) {
		t.Error("tables.all leaves out a table")
	}
}
