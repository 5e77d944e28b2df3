package eventloop

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"

	"magmux/panes/term"
)

// encodeImage writes img to w as a PNG, whatever its original format.
func encodeImage(w io.Writer, img *term.Image) (err error) {
	var chunks []io.Reader
	for _, chunk := range img.Data {
		chunks = append(chunks, bytes.NewReader(chunk))
	}
	data := io.MultiReader(chunks...)
	if img.Compressed {
		data, err = zlib.NewReader(data)
		if err != nil {
			return err
		}
	}
	data = &yieldingReader{Reader: data}
	if img.Format == term.PNG {
		return copyPNG(w, data)
	}
	raw := &rawImage{img: img, pixels: make([]byte, img.RawSize())}
	if _, err := io.ReadFull(data, raw.pixels); err != nil {
		return fmt.Errorf("reading its pixels: %w", err)
	}
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, raw)
}

func copyPNG(w io.Writer, data io.Reader) error {
	limited := &io.LimitedReader{R: data, N: term.MaxImageBytes + 1}
	if _, err := png.DecodeConfig(io.TeeReader(limited, w)); err != nil {
		return err
	}
	if _, err := io.Copy(w, limited); err != nil || limited.N > 0 {
		return err
	}
	return fmt.Errorf("larger than %d MiB", term.MaxImageBytes>>20)
}

type yieldingReader struct {
	io.Reader
	timeSlice
}

func (r *yieldingReader) Read(p []byte) (int, error) {
	r.yieldIfExpired()
	return r.Reader.Read(p)
}

// A rawImage adapts raw pixels to image.Image. It yields in At because a writer cannot: a flat color produces no output
// for a long time.
type rawImage struct {
	img    *term.Image
	pixels []byte
	timeSlice
}

func (*rawImage) ColorModel() color.Model { return color.NRGBAModel }

func (r *rawImage) Bounds() image.Rectangle {
	return image.Rect(0, 0, r.img.Width, r.img.Height)
}

func (r *rawImage) Opaque() bool { return r.img.Format == term.RGB }

func (r *rawImage) At(x, y int) color.Color {
	if x%1024 == 0 {
		r.yieldIfExpired()
	}
	pixel := r.pixels[(y*r.img.Width+x)*int(r.img.Format)/8:]
	if r.Opaque() {
		return color.NRGBA{R: pixel[0], G: pixel[1], B: pixel[2], A: 0xff}
	}
	return color.NRGBA{R: pixel[0], G: pixel[1], B: pixel[2], A: pixel[3]}
}
