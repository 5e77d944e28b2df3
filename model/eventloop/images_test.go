package eventloop

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"magmux/panes/term"
)

func compressZlib(data []byte) []byte {
	var out bytes.Buffer
	w, _ := zlib.NewWriterLevel(&out, zlib.BestSpeed)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func encodePNG(pixels []byte) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, &image.NRGBA{Pix: pixels, Stride: 4, Rect: image.Rect(0, 0, 1, 2)})
	return out.Bytes()
}

func TestEveryFormatIsSavedAsPrivatePNG(t *testing.T) {
	pixels := []byte{1, 2, 3, 255, 4, 5, 6, 7}
	for format, data := range map[term.ImageFormat][]byte{
		term.RGB:  {1, 2, 3, 4, 5, 6},
		term.RGBA: pixels,
		term.PNG:  encodePNG(pixels),
	} {
		for isCompressed, data := range map[bool][]byte{false: data, true: compressZlib(data)} {
			path := filepath.Join(t.TempDir(), "images", "a.png")
			img := term.Image{Path: path, Format: format, Width: 1, Height: 2, Compressed: isCompressed}
			img.Data = slices.Collect(slices.Chunk(data, 5))
			if err := writeImage(&img); err != nil {
				t.Fatal(err)
			}
			fileData, _ := os.ReadFile(path)
			decoded, err := png.Decode(bytes.NewReader(fileData))
			if err != nil {
				t.Fatal(err)
			}
			expected := color.NRGBA{R: 4, G: 5, B: 6, A: 7}
			if format == term.RGB {
				expected.A = 255
			}
			if actual := color.NRGBAModel.Convert(decoded.At(0, 1)); actual != expected {
				t.Errorf("format %d, compressed %v: last pixel %v, expected %v", format, isCompressed, actual, expected)
			}
			for name, mode := range map[string]os.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
				if info, _ := os.Stat(name); info.Mode().Perm() != mode {
					t.Errorf("%s has mode %v", name, info.Mode())
				}
			}
		}
	}
}

func TestInvalidImageLeavesNoFile(t *testing.T) {
	oversizedPNG := append(encodePNG(make([]byte, 8)), make([]byte, term.MaxImageBytes)...)
	for expected, img := range map[string]term.Image{
		"zlib: invalid header": {Format: term.RGB, Data: [][]byte{[]byte("not zlib")}},
		"reading its pixels: unexpected EOF": {
			Format: term.RGB, Width: 2, Height: 2, Data: [][]byte{compressZlib([]byte("abc"))},
		},
		"png: invalid format: not a PNG file": {Format: term.PNG, Data: [][]byte{compressZlib([]byte("#!/bin/sh\n"))}},
		"larger than 64 MiB":                  {Format: term.PNG, Data: [][]byte{compressZlib(oversizedPNG)}},
	} {
		dir := t.TempDir()
		img.Path = filepath.Join(dir, "a.png")
		img.Compressed = true
		if err := writeImage(&img); fmt.Sprint(err) != expected {
			t.Errorf("actual %v, expected %s", err, expected)
		}
		if entries, _ := os.ReadDir(dir); len(entries) > 0 {
			t.Errorf("%s: the directory has %v, expected no files", expected, entries)
		}
	}
}

func TestPruneKeepsOnlyNewestImages(t *testing.T) {
	dir := t.TempDir()
	names := []string{"notes.txt"}
	for n := range term.MaxSavedImages + 12 {
		names = append(names, fmt.Sprint("a-", n, ".png"))
	}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	pruneImages(dir)
	for i, name := range names {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != (i == 0 || i > 12) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
