package footprint

import (
	"reflect"
	"testing"
	"unsafe"
)

func TestWhatIsSharedIsCountedOnceAndLoopsEnd(t *testing.T) {
	type node struct {
		a, b []int32
		name string
		next *node
	}
	n := &node{a: make([]int32, 10, 100), name: "four"}
	n.b, n.next = n.a, n
	if got := (&Meter{Pointers: true}).Behind(reflect.ValueOf(n)); got != 404+int64(unsafe.Sizeof(*n)) {
		t.Errorf("%d bytes with pointers", got)
	}
	if got := new(Meter).Behind(reflect.ValueOf(*n)); got != 404 {
		t.Errorf("%d bytes without", got)
	}
}
