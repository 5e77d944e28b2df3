package sqlite

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A schemaEntry is a table or an index.
type schemaEntry struct {
	rootPage uint32
	sql      string
}

// A Table reads selected columns of a table that has row ids.
type Table struct {
	snapshot *Snapshot
	rootPage uint32
	// positions has the index in a record of each selected column.
	positions []int
}

func (s *Snapshot) readSchema() {
	const nameColumn, rootPageColumn, sqlColumn = 1, 3, 4
	s.schema = map[string]schemaEntry{}
	catalog := Table{s, 1, []int{nameColumn, rootPageColumn, sqlColumn}}
	for row := range catalog.ScanBackward() {
		s.schema[row[0].Text] = schemaEntry{uint32(row[1].Integer), row[2].Text}
	}
}

func (s *Snapshot) findInSchema(name string) schemaEntry {
	entry, found := s.schema[name]
	if !found {
		s.setError(fmt.Errorf("no table or index is named %s", name))
	}
	return entry
}

// Select returns the named table, whose rows have the given columns in that order.
func (s *Snapshot) Select(name string, columns ...string) Table {
	entry := s.findInSchema(name)
	declared := parseColumnNames(entry.sql)
	table := Table{snapshot: s, rootPage: entry.rootPage}
	for _, column := range columns {
		position := slices.Index(declared, column)
		if position < 0 {
			s.setError(fmt.Errorf("table %s has no column %s", name, column))
		}
		table.positions = append(table.positions, position)
	}
	return table
}

// parseColumnNames returns the first word of each part of a CREATE TABLE statement. The columns come first.
func parseColumnNames(sql string) (names []string) {
	depth, inString := 0, false
	for i, r := range sql {
		switch {
		case r == '\'':
			inString = !inString
		case inString:
		case r == '(':
			depth++
		case r == ')':
			depth--
		}
		if !inString && depth == 1 && (r == '(' || r == ',') {
			name := strings.TrimLeft(sql[i+1:], " \t\r\n`\"[")
			names = append(names, name[:max(0, strings.IndexAny(name, " \t\r\n`\"],)"))])
		}
	}
	return names
}

// selectColumns returns the selected columns of record. A column added after the record was written is zero.
func (t Table) selectColumns(record []Value) []Value {
	row := make([]Value, len(t.positions))
	for i, position := range t.positions {
		if position >= 0 && position < len(record) {
			row[i] = record[position]
		}
	}
	return row
}

// ScanBackward yields the rows, the last inserted first.
func (t Table) ScanBackward() iter.Seq[[]Value] {
	return func(yield func([]Value) bool) {
		w := traversal{Snapshot: t.snapshot}
		w.scanBackward(t.rootPage, 0, func(record []Value) bool { return yield(t.selectColumns(record)) })
	}
}

// FindRowIDs returns, in the order of the named index, the rows whose first column in that index is key.
func (t Table) FindRowIDs(index, key string) []int64 {
	w := traversal{Snapshot: t.snapshot}
	return w.appendIndexMatches(nil, w.findInSchema(index).rootPage, 0, key)
}

// ReadRow returns zero values after an error.
func (t Table) ReadRow(rowID int64) []Value {
	return t.selectColumns(t.snapshot.findRow(t.rootPage, rowID))
}
