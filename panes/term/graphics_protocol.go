package term

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
)

// This file parses the kitty graphics protocol; images.go executes its commands.

const (
	// MaxImageBytes bounds an image, both as transmitted and after decompression.
	MaxImageBytes = 64 << 20
	// maxImageSide bounds the width and height of raw pixels.
	maxImageSide = 1 << 14
	// imageBlockSize is the approximate size of each block of image data, so that a large image is never copied whole.
	imageBlockSize = 256 << 10
	maxImageBlocks = MaxImageBytes/imageBlockSize + 1

	pngSignature = "\x89PNG\r\n\x1a\n"
)

// An ImageFormat is the encoding of an image's bytes. The values are defined by the protocol.
type ImageFormat int

// The formats.
const (
	RGB  ImageFormat = 24
	RGBA ImageFormat = 32
	PNG  ImageFormat = 100
)

// An Image is an image that a program has sent, to be saved as a PNG file.
type Image struct {
	// Path is the file path that is printed in the pane.
	Path   string
	Format ImageFormat
	// Width and Height may be 0 for a PNG.
	Width, Height int
	// Compressed is set if the concatenation of Data is a zlib stream.
	Compressed bool
	Data       [][]byte
}

// RawSize returns the size in bytes of the pixels of an RGB or RGBA image.
func (i *Image) RawSize() int { return i.Width * i.Height * int(i.Format) / 8 }

// A graphicsCommand holds the control keys that precede a payload.
type graphicsCommand struct {
	action, medium       byte
	format               ImageFormat
	width, height, quiet int
	// A program identifies an image by an id, or by a number for which the terminal assigns an id.
	id, number              int
	compressed, keepsCursor bool
}

// parseGraphicsKeys also reports whether more chunks follow. It ignores the keys that control placement.
func parseGraphicsKeys(keys string) (c graphicsCommand, hasMore bool) {
	c = graphicsCommand{action: 't', medium: 'd', format: RGBA}
	for pair := range strings.SplitSeq(keys, ",") {
		key, value, _ := strings.Cut(pair, "=")
		if value == "" {
			continue
		}
		number, _ := strconv.ParseUint(value, 10, 32)
		switch n := int(number); key {
		case "a":
			c.action = value[0]
		case "t":
			c.medium = value[0]
		case "f":
			c.format = ImageFormat(n)
		case "s":
			c.width = n
		case "v":
			c.height = n
		case "i":
			c.id = n
		case "I":
			c.number = n
		case "q":
			c.quiet = n
		case "o":
			c.compressed = value == "z"
		case "C":
			c.keepsCursor = n == 1
		case "m":
			hasMore = n == 1
		}
	}
	return c, hasMore
}

// An imageTransfer is an image that is being received. The zero value means that no transfer is in progress.
type imageTransfer struct {
	graphicsCommand
	data [][]byte
	size int
	// errorReply is the protocol's "CODE:reason" for an image that is read to its end and rejected.
	errorReply string
}

func (t *Terminal) runGraphics(body []byte) {
	keys, payload, _ := bytes.Cut(body, []byte(";"))
	command, hasMore := parseGraphicsKeys(string(keys))
	transfer := &t.images.incoming
	if !transfer.isContinuedBy(command, payload) {
		*transfer = imageTransfer{graphicsCommand: command, errorReply: command.validate()}
	}
	transfer.quiet = max(transfer.quiet, command.quiet)
	if transfer.errorReply == "" {
		transfer.appendPayload(payload)
	}
	if !hasMore {
		t.finishGraphics(transfer)
		*transfer = imageTransfer{}
	}
}

// isContinuedBy distinguishes the next chunk from the first chunk of another image, which is what follows an
// interrupted program. Some programs repeat their keys in every chunk.
func (transfer *imageTransfer) isContinuedBy(c graphicsCommand, payload []byte) bool {
	const encodedPNG = "iVBORw0KGg"
	switch {
	case transfer.action == 0 || c.action != 't' && c.action != transfer.action:
		return false
	case c.format == PNG:
		return transfer.format == PNG && !bytes.HasPrefix(payload, []byte(encodedPNG))
	}
	return c.width == 0 || c.width == transfer.width && c.height == transfer.height
}

// validate returns the error reply for invalid keys, or "".
func (c *graphicsCommand) validate() string {
	switch raw := (Image{Format: c.format, Width: c.width, Height: c.height}); {
	case c.medium != 'd':
		// The other media would read, and delete, any file that a program names.
		return "ENOTSUP:only the direct medium is accepted"
	case c.format == PNG:
	case c.format != RGB && c.format != RGBA:
		return "EINVAL:unknown format"
	case c.width == 0 || c.height == 0:
		return "EINVAL:no width or height"
	case max(c.width, c.height) > maxImageSide:
		return fmt.Sprintf("EFBIG:more than %d pixels wide or high", maxImageSide)
	case raw.RawSize() > MaxImageBytes:
		return formatTooLargeError()
	}
	return ""
}

func formatTooLargeError() string { return fmt.Sprintf("EFBIG:larger than %d MiB", MaxImageBytes>>20) }

func (transfer *imageTransfer) appendPayload(payload []byte) {
	if len(transfer.data) == 0 || len(transfer.data[len(transfer.data)-1]) >= imageBlockSize {
		transfer.data = append(transfer.data, nil)
	}
	last := &transfer.data[len(transfer.data)-1]
	block, err := base64.RawStdEncoding.AppendDecode(*last, bytes.TrimRight(payload, "="))
	transfer.size = transfer.size + len(block) - len(*last)
	*last = block
	switch {
	case err != nil:
		transfer.reject("EINVAL:not base64")
	case transfer.size > MaxImageBytes:
		transfer.reject(formatTooLargeError())
	}
}

func (transfer *imageTransfer) reject(errorReply string) {
	transfer.data, transfer.size, transfer.errorReply = nil, 0, errorReply
}

// buildImage returns the received image, or the error reply for a defect that is detectable without decompression.
func (transfer *imageTransfer) buildImage() (_ *Image, errorReply string) {
	if transfer.errorReply != "" {
		return nil, transfer.errorReply
	}
	image := &Image{Format: transfer.format, Compressed: transfer.compressed, Data: transfer.data}
	if transfer.format != PNG {
		image.Width, image.Height = transfer.width, transfer.height
	}
	const widthOffset, heightOffset, headerSize = 16, 20, 24
	switch {
	case transfer.compressed:
	case transfer.format != PNG && transfer.size < image.RawSize():
		return nil, "ENODATA:too few pixels"
	case transfer.format != PNG:
	case len(transfer.data[0]) < headerSize || !bytes.HasPrefix(transfer.data[0], []byte(pngSignature)):
		return nil, "EBADPNG:not a PNG"
	default:
		image.Width = int(binary.BigEndian.Uint32(transfer.data[0][widthOffset:]))
		image.Height = int(binary.BigEndian.Uint32(transfer.data[0][heightOffset:]))
	}
	return image, ""
}
