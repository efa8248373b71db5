package clock

import (
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

var (
	kernel32     = syscall.NewLazyDLL("kernel32.dll")
	queryCounter = kernel32.NewProc("QueryPerformanceCounter").Addr()
	frequency    = query(kernel32.NewProc("QueryPerformanceFrequency").Addr())
	epoch        = query(queryCounter)
)

// query calls a function that cannot fail since Windows XP.
func query(function uintptr) int64 {
	var value atomic.Int64 // which is aligned, as the function needs
	_, _, _ = syscall.SyscallN(function, uintptr(unsafe.Pointer(&value)))
	return value.Load()
}

func fine() time.Duration {
	count := query(queryCounter) - epoch
	return time.Duration(count/frequency*1e9 + count%frequency*1e9/frequency)
}
