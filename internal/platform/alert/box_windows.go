package alert

import (
	"strings"

	"golang.org/x/sys/windows"
)

func show(title, text string) error {
	wide := func(s string) *uint16 { return windows.StringToUTF16Ptr(strings.ReplaceAll(s, "\x00", " ")) }
	_, err := windows.MessageBox(0, wide(text), wide(title), windows.MB_OK|windows.MB_ICONERROR|windows.MB_SETFOREGROUND)
	return err
}
