package sqlite

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

func copyFixture(t testing.TB) string {
	directory := t.TempDir()
	expect.NoError(t, os.CopyFS(directory, os.DirFS("testdata")))
	return filepath.Join(directory, "items.db")
}

func overwriteBytes(t testing.TB, path string, offset int64, data []byte) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	expect.NoError(t, err)
	_, err = file.WriteAt(data, offset)
	expect.NoError(t, err)
	expect.NoError(t, file.Close())
}

func selectItems(s *Snapshot) Table { return s.Select("item", "id", "number", "data", "added") }

// getExpectedRow follows testdata/generate.sql.
func getExpectedRow(i int) []Value {
	row := []Value{{Text: fmt.Sprint("id", i)}, {Integer: int64((i - 300) * i * i * i)}, {Text: "xx"}, {}}
	if i%25 == 0 {
		row[2].Text = strings.Repeat("x", 3*i)
	}
	if i == 600 {
		row[3].Text = "second"
	}
	return row
}

func TestScanReturnsEveryCommittedRow(t *testing.T) {
	expect.NoError(t, Read("testdata/items.db", func(s *Snapshot) {
		i := 600
		for row := range selectItems(s).ScanBackward() {
			expect.Equal(t, "the row", row, getExpectedRow(i))
			i--
		}
		expect.Equal(t, "the row after the last, which the log deletes", i, 1)
	}))
}

func TestIndexReturnsEveryMatchInOrder(t *testing.T) {
	expect.NoError(t, Read("testdata/items.db", func(s *Snapshot) {
		items, rowCount := selectItems(s), 0
		for owner := range 8 {
			previous := int64(-1 << 62)
			for _, rowID := range items.FindRowIDs("item_owner", fmt.Sprint("owner", owner)) {
				row := items.ReadRow(rowID)
				expect.Equal(t, "the row", row, getExpectedRow(int(rowID)))
				expect.Equal(t, "its owner", int(rowID)%7, owner)
				expect.Equal(t, "in order", row[1].Integer >= previous, true)
				previous = row[1].Integer
				rowCount++
			}
		}
		expect.Equal(t, "the row count", rowCount, 599)
		expect.Equal(t, "by primary key", items.FindRowIDs("sqlite_autoindex_item_1", "id42"), []int64{42})
	}))
}

func TestReadFailsWhenCheckpointsKeepInvalidatingIt(t *testing.T) {
	path, readCount := copyFixture(t), 0
	err := Read(path, func(*Snapshot) {
		readCount++
		overwriteBytes(t, path+"-shm", 128, binary.NativeEndian.AppendUint32(nil, 1000))
	})
	expect.Equal(t, "the read count", readCount, maxAttempts)
	expect.Equal(t, "it failed", err != nil, true)
}

func TestMissingColumnErrorNamesColumn(t *testing.T) {
	err := Read("testdata/items.db", func(s *Snapshot) { s.Select("item", "colour") })
	expect.Equal(t, "the error", fmt.Sprint(err), "testdata/items.db: table item has no column colour")
}

// A corrupt database produces an error or rows, and never a panic or an infinite loop.
func FuzzDamagedDatabase(f *testing.F) {
	for offset := uint32(0); offset < 40000; offset += 512 {
		f.Add(offset+offset/512%16, []byte{0, 0, 0, 2, 0xff, 0xff})
	}
	f.Fuzz(func(t *testing.T, offset uint32, damage []byte) {
		path := copyFixture(t)
		overwriteBytes(t, path, int64(offset%65536), damage)
		_ = Read(path, func(s *Snapshot) {
			items := selectItems(s)
			for row := range items.ScanBackward() {
				expect.Equal(t, "the column count", len(row), 4)
			}
			for _, rowID := range items.FindRowIDs("item_owner", "owner3") {
				items.ReadRow(rowID)
			}
		})
	})
}
