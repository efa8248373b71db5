package decode

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/pion/opus"

	"github.com/takt3d/takt/audio/internal/vorbis"
)

// oggReader takes the packets of a file's one stream. See RFC 3533.
type oggReader struct {
	rest, lacing, body []byte
	// Of the page: the frames up to its last whole packet, and whether it ends the stream.
	granule int64
	isLast  bool
	packet  []byte
}

// maxPacket is in bytes. Only a comment with a picture comes near it.
const maxPacket = 16 << 20

var errOggDamaged = errors.New("the Ogg file is damaged")

func (r *oggReader) nextPage() error {
	const header, lastPage = 27, 4
	if len(r.rest) < header || len(r.rest) < header+int(r.rest[26]) || r.isLast {
		return io.EOF
	}
	if !hasPrefix(r.rest, "OggS") {
		return errOggDamaged
	}
	r.granule, r.isLast = int64(little.Uint64(r.rest[6:])), r.rest[5]&lastPage != 0
	lacing, size := r.rest[header:][:r.rest[26]], 0
	for _, n := range lacing {
		size += int(n)
	}
	body := r.rest[header+len(lacing):]
	if size > len(body) {
		return io.EOF
	}
	r.lacing, r.body, r.rest = lacing, body[:size], body[size:]
	return nil
}

// next returns a packet, which is good until the next call.
func (r *oggReader) next() ([]byte, error) {
	r.packet = r.packet[:0]
	for len(r.packet) <= maxPacket {
		for len(r.lacing) == 0 {
			if err := r.nextPage(); err != nil {
				return nil, err
			}
		}
		n := int(r.lacing[0])
		r.packet, r.lacing, r.body = append(r.packet, r.body[:n]...), r.lacing[1:], r.body[n:]
		if n < 255 {
			return r.packet, nil
		}
	}
	return nil, errOggDamaged
}

// checkOneStream refuses films and joined files, of which only a part would play.
func checkOneStream(data []byte) error {
	const firstPage = 2
	for r, pages := (oggReader{rest: data}), 0; len(r.rest) > 5 && hasPrefix(r.rest, "OggS"); pages++ {
		if pages > 0 && r.rest[5]&firstPage != 0 {
			return errors.New("the Ogg file holds several streams; save it as one")
		}
		r.isLast = false
		if r.nextPage() != nil {
			break
		}
	}
	return nil
}

// packetReader decodes the packets after the headers. The last page says where in its packets the sound ends.
func packetReader(r oggReader, decode func(packet []byte, frames []Frame) ([]Frame, error)) reader {
	r.packet = nil
	var position int64
	return func(frames []Frame) ([]Frame, error) {
		packet, err := r.next()
		start := len(frames)
		if err == nil {
			frames, err = decode(packet, frames)
		}
		n := int64(len(frames) - start)
		if r.isLast && r.granule >= 0 {
			n = min(n, max(r.granule-position, 0))
		}
		position += n
		if !r.isLast && !slices.ContainsFunc(r.lacing, func(size byte) bool { return size < 255 }) {
			position = max(r.granule, 0) // a file that was cut from a longer one starts above 0
		}
		return frames[:start+int(n)], err
	}
}

// readComments takes the tags of Vorbis, Opus and FLAC, as far as they are whole.
func readComments(data []byte) (tags [][2]string) {
	text := func() (string, bool) {
		if len(data) < 4 || int64(little.Uint32(data)) > int64(len(data)-4) {
			return "", false
		}
		b := data[4:][:little.Uint32(data)]
		data = data[4+len(b):]
		return string(b[:min(len(b), 64)]), true
	}
	if _, ok := text(); !ok || len(data) < 4 {
		return nil
	}
	const maxTags = 1024
	data = data[4:]
	for tag, ok := text(); ok && len(tags) < maxTags; tag, ok = text() {
		name, value, _ := strings.Cut(tag, "=")
		tags = append(tags, [2]string{name, value})
	}
	return tags
}

func openOgg(data []byte) (*File, error) {
	if err := checkOneStream(data); err != nil {
		return nil, err
	}
	r, f := oggReader{rest: data}, new(File)
	var headers [2][]byte
	for i := range headers {
		packet, err := r.next()
		if err != nil {
			return nil, errors.New("the Ogg file is cut short")
		}
		headers[i] = slices.Clone(packet)
	}
	switch {
	case hasPrefix(headers[0], "\x01vorbis") && hasPrefix(headers[1], "\x03vorbis"):
		f.takeLoopTags(readComments(headers[1][7:]))
		return f, f.takeVorbis(r, headers[0])
	case hasPrefix(headers[0], "OpusHead") && hasPrefix(headers[1], "OpusTags") && len(headers[0]) >= 19:
		f.takeLoopTags(readComments(headers[1][8:]))
		return f, f.takeOpus(r, headers[0])
	}
	return nil, errors.New("the Ogg file holds neither Vorbis nor Opus")
}

func (f *File) takeVorbis(r oggReader, identification []byte) error {
	packet, err := r.next()
	if err != nil {
		return errors.New("the Ogg file is cut short")
	}
	setup, err := vorbis.NewSetup(identification, packet)
	if err != nil {
		return err
	}
	gains := gainsOf(vorbisSpeakers[setup.Channels])
	f.Rate, f.start = setup.Rate, func() (reader, error) {
		decoder := setup.NewDecoder()
		return packetReader(r, func(packet []byte, frames []Frame) ([]Frame, error) {
			channels := decoder.Decode(packet)
			frames, added := extended(frames, len(channels[0]))
			for channel, samples := range channels {
				for i, sample := range samples {
					add(&added[i], gains[channel], sample)
				}
			}
			return frames, nil
		}), nil
	}
	return nil
}

// takeOpus follows RFC 7845.
func (f *File) takeOpus(r oggReader, head []byte) error {
	const rate, longestPacket = 48_000, 5760
	channels, skip := int(head[9]), int(little.Uint16(head[10:]))
	if channels < 1 || channels > 2 || head[18] != 0 {
		return errors.New("it is Opus with surround sound; save it in stereo")
	}
	gain := float32(math.Pow(10, float64(int16(little.Uint16(head[16:])))/(20*256)))
	gains := gainsOf(waveSpeakers[channels])
	f.Rate, f.start = rate, func() (reader, error) {
		decoder, err := opus.NewDecoderWithOutput(rate, channels)
		samples := make([]float32, longestPacket*channels)
		return trimmed(packetReader(r, func(packet []byte, frames []Frame) ([]Frame, error) {
			n, err := decoder.DecodeToFloat32(packet, samples)
			frames, added := extended(frames, n)
			for i, sample := range samples[:n*channels] {
				add(&added[i/channels], gains[i%channels], sample*gain)
			}
			return frames, err
		}), skip, -1), err
	}
	return nil
}
