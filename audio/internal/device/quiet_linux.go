//go:build cgo

package device

/*
#cgo pkg-config: alsa
#include <alsa/asoundlib.h>

static void ignore(const char *file, int line, const char *function, int err, const char *format, ...) {}
static void quieten(void) { snd_lib_error_set_handler(ignore); }
*/
import "C"

// quieten stops ALSA from printing a screenful where there is no device.
func quieten() { C.quieten() }
