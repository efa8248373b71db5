//go:build !js

package transport

func onPageClose(func()) (forget func()) { return func() {} }
