package panel

import (
	"iter"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// blockSize bounds the text that is wrapped to find any one row. A block has at most twice this many bytes.
const blockSize = 4096

// A blockText is text divided into blocks that each start a new row at any width, so that a part can be wrapped without
// wrapping everything before it. Blocks end at line breaks. Only a line longer than blockSize gets an extra break.
type blockText string

func (p blockText) countBlocks() int { return max(0, len(p)-1)/blockSize + 1 }

// getBlockStart returns the offset of a block, which follows the last break before its multiple of blockSize.
func (p blockText) getBlockStart(block int) int {
	switch {
	case block == 0:
		return 0
	case block >= p.countBlocks():
		return len(p)
	}
	from := (block - 1) * blockSize
	for _, separator := range []byte{'\n', ' '} {
		if i := strings.LastIndexByte(string(p[from:from+blockSize]), separator); i >= 0 {
			return from + i + 1
		}
	}
	return findRuneStart(string(p), from+blockSize)
}

func (p blockText) findBlock(offset int) int {
	block := min(offset/blockSize+1, p.countBlocks()-1)
	if p.getBlockStart(block) > offset {
		block--
	}
	return block
}

func (p blockText) getBlock(i int) (start int, text string) {
	start = p.getBlockStart(i)
	return start, string(p[start:p.getBlockStart(i+1)])
}

// wrapText yields the rows of text with their offsets. Empty text has one row. The first row is shorter by indent.
func wrapText(text string, width, indent int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for offset, available := 0, width-indent; ; available = width {
			end, next := breakRow(text[offset:], available)
			if !yield(offset, text[offset:offset+end]) {
				return
			}
			offset += next
			if offset == len(text) {
				return
			}
		}
	}
}

// breakRow returns where the first row ends and the next begins. A row has at least one character.
func breakRow(text string, width int) (end, next int) {
	wordStart, used, inWord := 0, 0, false
	for i := 0; i < len(text); {
		if text[i] == '\n' {
			return i, i + 1
		}
		cluster, cells := ansi.FirstGraphemeCluster(text[i:], ansi.GraphemeWidth)
		used += cells
		if used > width && i > 0 {
			switch {
			case cluster == " ":
				return i, i + 1
			case wordStart > 0:
				return wordStart - 1, wordStart
			}
			return i, i
		}
		i += len(cluster)
		if cluster != " " {
			inWord = true
		} else if inWord {
			wordStart = i
		}
	}
	return len(text), len(text)
}
