// Package crosscpu tests that the simulation gives the same bits on every CPU. It
// builds for each target and runs the result, arm64 under qemu and wasm under Node.
package crosscpu
