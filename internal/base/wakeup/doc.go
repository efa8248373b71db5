// Package wakeup lets JavaScript resume a waiting goroutine without making garbage. It is empty outside a page.
package wakeup
