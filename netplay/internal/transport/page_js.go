package transport

import "syscall/js"

// onPageClose calls a function as the page is closed, reloaded or left. The goroutines that it wakes run until they wait.
func onPageClose(call func()) (forget func()) {
	page := js.Global()
	if !page.Get("addEventListener").Truthy() { // as in Node
		return func() {}
	}
	listener := js.FuncOf(func(js.Value, []js.Value) any {
		call()
		return nil
	})
	page.Call("addEventListener", "pagehide", listener)
	return func() {
		page.Call("removeEventListener", "pagehide", listener)
		listener.Release()
	}
}
