package collide

import (
	"runtime"
	"sync"
	"weak"

	"github.com/zeebo/xxh3"
)

// interned finds the live Data with a given content. Sharing it keeps a thousand copies of one rock in one cache line's
// reach, and lets == compare shapes by content.
var interned = struct {
	sync.Mutex
	data map[xxh3.Uint128]weak.Pointer[Data]
}{data: map[xxh3.Uint128]weak.Pointer[Data]{}}

func keyOf(encoded []byte) xxh3.Uint128 { return xxh3.Hash128(encoded) }

func lookUp(key xxh3.Uint128) *Data {
	interned.Lock()
	defer interned.Unlock()
	return interned.data[key].Value()
}

// intern returns the Data for key, which is data unless another goroutine built the same first.
func intern(key xxh3.Uint128, data *Data) *Data {
	interned.Lock()
	defer interned.Unlock()
	if first := interned.data[key].Value(); first != nil {
		return first
	}
	data.hash = key.Lo
	interned.data[key] = weak.Make(data) //takt:allow a cache keyed by content cannot change a result
	runtime.AddCleanup(data, forget, key)
	return data
}

func forget(key xxh3.Uint128) {
	interned.Lock()
	defer interned.Unlock()
	if interned.data[key].Value() == nil {
		delete(interned.data, key) //takt:allow as above
	}
}
