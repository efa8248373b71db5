//go:build !js

package netplay

func ownPage() string { return "" }
