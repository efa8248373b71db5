// Package fused proves that the scan for fused instructions can find one.
package fused

// MulAdd is fused wherever the CPU can.
func MulAdd(a, b, c float64) float64 { return a*b + c }
