package starter

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"image"
	"image/png"
	"path/filepath"

	"github.com/takt3d/takt/internal/base/atomicfile"
)

// oldestMacOS is the first that Go 1.26 runs on.
const oldestMacOS = "12.0"

// describeApp writes the Info.plist and the icon of a macOS bundle, into its Contents folder.
func describeApp(contents, program string, id Identity, icon image.Image) error {
	n, _ := id.numbers() // it has been checked
	numbers := fmt.Sprintf("%d.%d.%d", n[0], n[1], n[2])
	entries := [][2]string{
		{"CFBundleInfoDictionaryVersion", "6.0"}, {"CFBundlePackageType", "APPL"}, {"CFBundleExecutable", program},
		{"CFBundleName", id.Name}, {"CFBundleDisplayName", id.Name}, {"CFBundleIdentifier", id.ID},
		{"CFBundleShortVersionString", numbers}, {"CFBundleVersion", numbers},
		{"LSMinimumSystemVersion", oldestMacOS}, {"LSApplicationCategoryType", "public.app-category.games"},
		{"NSLocalNetworkUsageDescription", "To play matches with others on your network."},
	}
	if icon != nil {
		entries = append(entries, [2]string{"CFBundleIconFile", "icon.icns"})
		family, err := iconFamily(icon)
		if err == nil {
			err = atomicfile.WriteBytes(filepath.Join(contents, "Resources", "icon.icns"), family)
		}
		if err != nil {
			return err
		}
	}
	list := bytes.NewBufferString(xml.Header +
		`<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">` + "\n<plist version=\"1.0\">\n<dict>\n")
	for _, entry := range entries {
		fmt.Fprintf(list, "\t<key>%s</key><string>", entry[0])
		xml.Escape(list, []byte(entry[1]))
		list.WriteString("</string>\n")
	}
	list.WriteString("\t<key>NSHighResolutionCapable</key><true/>\n</dict>\n</plist>\n")
	return atomicfile.WriteBytes(filepath.Join(contents, "Info.plist"), list.Bytes())
}

// iconFamily makes an .icns file: chunks of a type, a length that counts those 8 bytes, and a PNG, inside one more chunk.
func iconFamily(icon image.Image) ([]byte, error) {
	chunk := func(kind string, data []byte) []byte {
		return append(binary.BigEndian.AppendUint32([]byte(kind), uint32(8+len(data))), data...)
	}
	var chunks []byte
	for _, size := range []struct {
		kind string
		side int
	}{{"ic11", 32}, {"ic12", 64}, {"ic07", 128}, {"ic08", 256}, {"ic09", 512}, {"ic10", 1024}} {
		var picture bytes.Buffer
		if err := png.Encode(&picture, square(icon, size.side)); err != nil {
			return nil, err
		}
		chunks = append(chunks, chunk(size.kind, picture.Bytes())...)
	}
	return chunk("icns", chunks), nil
}
