package term

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"magmux/panes/grid"
)

// MaxSavedImages is the number of most recent images that are kept.
const MaxSavedImages = 200

// imageState tracks a pane's images. A pane has no pixels, so an image becomes a file and a line that links to it.
type imageState struct {
	// prefix and count form the path of the next file.
	prefix   string
	count    int
	incoming imageTransfer
	// named lists the images that a program may display again.
	named []namedImage
}

type namedImage struct {
	id, number  int
	label, path string
}

func (t *Terminal) finishGraphics(transfer *imageTransfer) {
	const query, transmit, transmitAndShow, show = 'q', 't', 'T', 'p'
	switch transfer.action {
	case query:
		_, errorReply := transfer.buildImage()
		t.replyToGraphics(&transfer.graphicsCommand, errorReply)
	case transmit, transmitAndShow:
		image, errorReply := transfer.buildImage()
		_, reason, _ := strings.Cut(errorReply, ":")
		named := namedImage{label: "[image not saved: " + reason + "]"}
		if errorReply == "" {
			named = t.saveImage(image, &transfer.graphicsCommand)
		}
		t.replyToGraphics(&transfer.graphicsCommand, errorReply)
		if transfer.action == transmitAndShow {
			t.printImage(named, transfer.keepsCursor)
		}
	case show:
		t.showImage(&transfer.graphicsCommand)
	}
}

// saveImage emits the event that saves image, and assigns c an id if it has only a number.
func (t *Terminal) saveImage(image *Image, c *graphicsCommand) namedImage {
	s := &t.images
	s.count++
	image.Path = fmt.Sprint(s.prefix, s.count, ".png")
	t.emitOrdered(Event{Kind: ImageEvent, Image: image})
	var size string
	if image.Width > 0 {
		size = fmt.Sprintf("%dx%d ", image.Width, image.Height)
	}
	if c.id == 0 && c.number != 0 {
		c.id = s.count
	}
	named := namedImage{c.id, c.number, "[image " + size + image.Path + "]", image.Path}
	if c.id != 0 {
		s.named = append(s.named[max(0, len(s.named)+1-MaxSavedImages):], named)
	}
	return named
}

func (t *Terminal) showImage(c *graphicsCommand) {
	for _, named := range slices.Backward(t.images.named) {
		if named.id == c.id || c.number != 0 && named.number == c.number {
			c.id = named.id
			t.replyToGraphics(c, "")
			t.printImage(named, c.keepsCursor)
			return
		}
	}
	t.replyToGraphics(c, "ENOENT:no such image")
}

func (t *Terminal) replyToGraphics(c *graphicsCommand, errorReply string) {
	const errorsOnly = 1
	if c.id == 0 && c.number == 0 || c.quiet > errorsOnly || c.quiet == errorsOnly && errorReply == "" {
		return
	}
	name := fmt.Sprint("i=", c.id)
	if c.number != 0 {
		name += fmt.Sprint(",I=", c.number)
	}
	t.queueTextReply("\x1b_G" + name + ";" + cmp.Or(errorReply, "OK") + "\x1b\\")
}

// printImage prints an image's label. If the program positions the cursor itself, the label is cropped to one row and
// the cursor does not move.
func (t *Terminal) printImage(image namedImage, keepsCursor bool) {
	savedCursor, inPlace := t.cursor, keepsCursor || t.IsAlternateScreen()
	t.style = grid.Style{}
	if image.path != "" {
		t.setLink(";" + (&url.URL{Scheme: "file", Path: image.path}).String())
	}
	t.updatePen()
	for _, r := range image.label {
		if inPlace && t.x+2 > t.getRightLimit() {
			break
		}
		t.printRune(r)
	}
	t.style = savedCursor.style
	if inPlace {
		t.cursor = savedCursor
	} else {
		t.lineFeed()
		t.carriageReturn()
	}
	t.updatePen()
}
