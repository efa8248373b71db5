package netplay

import "syscall/js"

// ownPage returns the address of the page that the game is in, without its flags and secret.
func ownPage() string {
	location := js.Global().Get("location")
	if !location.Truthy() {
		return ""
	}
	return location.Get("origin").String() + location.Get("pathname").String()
}
