package term

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"unicode"

	"magmux/panes/grid"
	"magmux/panes/grid/codec"
	"magmux/panes/input"
)

// A snapshot is the magic string, a version byte, the state, and a CRC-32 of all three.
const (
	snapshotMagic = "magmux terminal\x00"
	// snapshotVersion must change whenever the encoding of the state does, including that of packed rows.
	snapshotVersion = 7
)

// AllHistory makes Snapshot keep every row.
const AllHistory = math.MaxInt

// Snapshot serializes the terminal's state, with at most the newest historyRows rows of its history.
//
// It omits the state that belongs to the session: the user's colors, the log, the watch and the tracked command. A
// resize can move rows back from the history, so a copy that must stay in sync across one needs MaxRows of them.
func (t *Terminal) Snapshot(historyRows int) []byte {
	c := codec.Codec{Data: append([]byte(snapshotMagic), snapshotVersion)}
	t.serialize(&c)
	t.history.Save(&c, max(0, historyRows))
	return binary.LittleEndian.AppendUint32(c.Data, crc32.ChecksumIEEE(c.Data))
}

// Restore returns the terminal that snapshot was taken of, and keeps no reference to snapshot. Of the options it uses
// Version and Scrollback, which it raises if the snapshot has more rows. Images keep their path prefix, so that a copy
// prints the same lines.
func Restore(parser *Parser, snapshot []byte, o Options) (*Terminal, error) {
	rest, ok := bytes.CutPrefix(snapshot, []byte(snapshotMagic))
	if !ok || len(rest) <= crc32.Size {
		return nil, errors.New("cannot restore the terminal: the data is not a snapshot")
	}
	if rest[0] != snapshotVersion {
		return nil, fmt.Errorf("cannot restore the terminal: the snapshot has format %d, expected format %d",
			rest[0], snapshotVersion)
	}
	end := len(snapshot) - crc32.Size
	c := codec.Codec{Data: rest[1 : len(rest)-crc32.Size], Loading: true}
	c.Require(crc32.ChecksumIEEE(snapshot[:end]) == binary.LittleEndian.Uint32(snapshot[end:]), "checksum")
	t := &Terminal{parser: parser, version: o.Version}
	t.serialize(&c)
	t.history = grid.NewHistory(o.Scrollback, t.cols)
	t.history.Load(&c, MaxCols)
	if !c.Require(len(c.Data) == 0, "length") {
		return nil, fmt.Errorf("cannot restore the terminal: the snapshot is corrupt: %w", c.Err)
	}
	t.updatePen()
	t.damage.resize(t.rows)
	return t, nil
}

// serialize saves or loads all state except the history.
func (t *Terminal) serialize(c *codec.Codec) {
	codec.Number(c, &t.cols, MinSize, MaxCols)
	codec.Number(c, &t.rows, MinSize, MaxRows)
	t.table.Serialize(c)
	t.serializeScreens(c)
	t.serializeCursor(c, &t.cursor)
	codec.Number(c, &t.margins.top, 0, t.rows-MinSize)
	codec.Number(c, &t.margins.bottom, t.margins.top+MinSize, t.rows)
	codec.Number(c, &t.margins.left, 0, t.cols-MinSize)
	codec.Number(c, &t.margins.right, t.margins.left+MinSize, t.cols)
	codec.List(c, &t.tabs, MaxCols, func(stop *bool) { c.Flags(stop) })
	c.Require(len(t.tabs) >= t.cols, "tabs")
	t.modes.serialize(c)
	c.Flags(&t.usesVT220Keys)
	codec.Number(c, &t.lastPrinted, 0, unicode.MaxRune)
	codec.Number(c, &t.pasteEnableCount, 0, codec.MaxCounter)
	codec.Number(c, &t.lineCount, 0, codec.MaxCounter)
	codec.Number(c, &t.clearedCursor, 0, t.lineCount)
	c.Flags(&t.isShellOnAlternate, &t.hasAlternateScrolled)
	t.recorder.serialize(c, t.cols, t.rows)

	c.Text(&t.title)
	codec.List(c, &t.titleStack, maxTitleStack, c.Text)
	c.String(&t.directory)
	t.colors.serialize(c)
	c.String(&t.shell.id)
	c.String(&t.shell.status)
	c.Flags(&t.shell.Running, &t.shell.OmitsStartMarks)
	t.shellModes.serialize(c)

	t.splitter.serialize(c)
	codec.List(c, &t.replies, maxReplies, func(r *reply) {
		c.String(&r.text)
		c.String(&r.terminator)
		codec.Number(c, &r.kind, 0, colorSchemeReply)
		codec.Number(c, &r.slot, 0, CursorSlot)
		r.override.Serialize(c)
	})
	codec.List(c, &t.events, 2*maxEvents, func(e *Event) {
		codec.Number(c, &e.Kind, 0, ImageEvent)
		c.String(&e.Text)
		if e.Kind == ImageEvent {
			e.Image = cmp.Or(e.Image, new(Image))
			e.Image.serialize(c)
		}
	})
	t.images.serialize(c)
	codec.List(c, &t.partialNotifications, maxPartialNotifications, func(n *partialNotification) { n.serialize(c) })
}

func (t *Terminal) serializeScreens(c *codec.Codec) {
	alternate := t.IsAlternateScreen()
	c.Flags(&alternate, &t.frozen.active)
	if alternate {
		t.screen = &t.alternate
	} else {
		t.screen = &t.primary
	}
	serializeGrid := func(g *grid.Grid, isRequired bool) {
		g.Serialize(c, &t.table, t.cols, t.rows)
		_, rows := g.Size()
		c.Require(rows == t.rows || rows == 0 && !isRequired, "screen")
	}
	for _, s := range []*screen{&t.primary, &t.alternate} {
		serializeGrid(&s.Grid, s == &t.primary || alternate)
		t.serializeCursor(c, &s.saved)
		codec.List(c, &s.kittyStack, maxKittyStack, func(flags *int) { codec.Number(c, flags, 0, allKittyFlags) })
	}
	t.overflow.Serialize(c, &t.table, t.cols, grid.MaxOverflow/t.cols)
	codec.Number(c, &t.overflow.scrolledCount, 0, codec.MaxCounter)

	frame := &t.frozen
	codec.Number(c, &frame.count, 0, codec.MaxCounter)
	if frame.active {
		serializeGrid(&frame.Grid, true)
		codec.Number(c, &frame.cursor.X, 0, t.cols-1)
		codec.Number(c, &frame.cursor.Y, 0, t.rows-1)
		codec.Number(c, &frame.cursor.Shape, 0, lastCursorShape)
		c.Flags(&frame.cursor.Visible)
		frame.cursor.Color.Serialize(c)
	}
}

func (t *Terminal) serializeCursor(c *codec.Codec, state *cursor) {
	codec.Number(c, &state.x, 0, t.cols-1)
	codec.Number(c, &state.y, 0, t.rows-1)
	c.Flags(&state.wrapPending, &state.originMode)
	state.style.Serialize(c)
	sets := &state.charsets
	for i := range sets.slots {
		codec.Number(c, &sets.slots[i], 0, britishCharset)
	}
	codec.Number(c, &sets.active, 0, uint8(len(sets.slots)-1))
	codec.Number(c, &sets.singleShift, 0, uint8(len(sets.slots)-1))
}

func (m *modes) serialize(c *codec.Codec) {
	in := &m.input
	c.Flags(&m.autowrap, &m.insert, &m.sideMargins, &m.cursorVisible, &m.cursorBlinks, &m.synchronized, &m.reverseVideo,
		&in.AppCursor, &in.AppKeypad, &in.NewLine, &in.BracketedPaste, &in.FocusEvents,
		&m.reverseWrap, &m.extendedReverseWrap, &m.allowsColumnMode, &m.columnMode, &m.reportsResize,
		&in.AlternateScroll, &in.EightBitMeta, &in.MetaSendsEscape)
	c.Flags(&in.ColorSchemeReports)
	codec.Number(c, &m.cursorShape, 0, lastCursorShape)
	codec.Number(c, &in.ModifyOtherKeys, 0, maxModifyOtherKeys)
	codec.Number(c, &in.Mouse, 0, input.MouseMotion)
	codec.Number(c, &in.MouseFormat, 0, input.MouseSGR)
}

func (s *colors) serialize(c *codec.Codec) {
	slots := slices.Sorted(maps.Keys(s.overrides))
	codec.List(c, &slots, int(CursorSlot)+1, func(slot *ColorSlot) {
		codec.Number(c, slot, 0, CursorSlot)
		override := s.overrides[*slot]
		override.Serialize(c)
		s.setOverride(*slot, override)
	})
}

func (i *Image) serialize(c *codec.Codec) {
	c.String(&i.Path)
	c.Flags(&i.Compressed)
	codec.Number(c, &i.Format, RGB, PNG)
	codec.Number(c, &i.Width, 0, math.MaxUint32)
	codec.Number(c, &i.Height, 0, math.MaxUint32)
	codec.List(c, &i.Data, maxImageBlocks, c.Bytes)
	keys := graphicsCommand{medium: 'd', format: i.Format, width: i.Width, height: i.Height}
	c.Require(keys.validate() == "", "image")
}

func (s *imageState) serialize(c *codec.Codec) {
	serializeCounters := func(list ...*int) {
		for _, n := range list {
			codec.Number(c, n, 0, codec.MaxCounter)
		}
	}
	c.String(&s.prefix)
	codec.List(c, &s.named, MaxSavedImages, func(named *namedImage) {
		serializeCounters(&named.id, &named.number)
		c.String(&named.label)
		c.String(&named.path)
	})
	in := &s.incoming
	serializeCounters(&s.count, (*int)(&in.format), &in.width, &in.height, &in.quiet, &in.id, &in.number)
	codec.Number(c, &in.action, 0, math.MaxUint8)
	codec.Number(c, &in.medium, 0, math.MaxUint8)
	c.Flags(&in.compressed, &in.keepsCursor)
	c.Text(&in.errorReply)
	codec.List(c, &in.data, maxImageBlocks, func(block *[]byte) {
		c.Bytes(block)
		if c.Loading {
			in.size += len(*block)
		}
	})
	c.Require(in.action == 0 || in.errorReply != "" || in.validate() == "", "image")
}

func (s *splitter) serialize(c *codec.Codec) {
	c.Flags(&s.isPrinterOn)
	codec.Number(c, &s.state, 0, inPartGapEscape)
	if s.state == inText {
		return
	}
	c.Bytes(&s.pending)
	c.Flags(&s.isIgnored)
	codec.Number(c, &s.introducer, 0, math.MaxUint8)
	codec.Number(c, &s.digitCount, 0, maxDigits)
	c.Require(s.isConsistent(), "unfinished sequence")
}
