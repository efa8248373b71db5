// Package device plays a mixer on the default sound device.
package device
