package value

import "unsafe"

// These are what package reflect copies and allocates with. Going through it costs a lookup for each
// value, and an allocation for each slice. The runtime keeps both open to callers: go.dev/issue/67401.

//go:linkname copyTyped reflect.typedslicecopy
//go:noescape
func copyTyped(elem unsafe.Pointer, dst, src sliceHeader) int

//go:linkname newTyped reflect.unsafe_NewArray
func newTyped(elem unsafe.Pointer, n int) unsafe.Pointer

// runtimeType returns the pointer that a reflect.Type holds.
func (p *Plan) runtimeType() unsafe.Pointer { return (*[2]unsafe.Pointer)(unsafe.Pointer(&p.Type))[1] }
