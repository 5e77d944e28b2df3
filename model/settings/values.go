package settings

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"magmux/model/layout"
	"magmux/panes/term"
)

const (
	maxScrollback = 10_000_000
	maxTermLength = 128
)

// newScalarReader passes an entry's text to set, so that 20000 and "20000" are equivalent, in the file and in an
// environment variable.
func newScalarReader(set func(text string) error) func(entry) error {
	return func(e entry) error {
		text, err := e.getScalar()
		if err != nil {
			return err
		}
		return set(text)
	}
}

func newIntSetter(value *int, minValue, maxValue int) func(string) error {
	return func(text string) error {
		n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || n != math.Trunc(n) || n < float64(minValue) || n > float64(maxValue) {
			return fmt.Errorf("it must be a whole number from %d to %d", minValue, maxValue)
		}
		*value = int(n)
		return nil
	}
}

func newBoolSetter(value *bool) func(string) error {
	return func(text string) error {
		parsed, err := strconv.ParseBool(strings.TrimSpace(text))
		if err != nil {
			return errors.New("it must be true or false")
		}
		*value = parsed
		return nil
	}
}

// SetLayout accepts a layout name or a unique prefix.
func (s *Settings) SetLayout(text string) error {
	name, err := layout.Parse(text)
	if err == nil {
		s.Layout = string(name)
	}
	return err
}

// SetScrollback accepts a number of rows.
func (s *Settings) SetScrollback(text string) error {
	var rows int
	err := newIntSetter(&rows, 0, maxScrollback)(text)
	if err == nil {
		s.Scrollback = &rows
	}
	return err
}

// readTerm accepts the characters that are portable in the name of a terminfo entry.
func (s *Settings) readTerm(e entry) error {
	const portable = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+-._"
	const expected = `the name of a terminfo entry, such as "screen-256color"`
	text, err := e.getString(expected)
	if err != nil {
		return err
	}
	name := strings.TrimSpace(text)
	if name == "" || len(name) > maxTermLength || strings.Trim(name, portable) != "" {
		return errors.New("it must be " + expected)
	}
	s.Term = name
	return nil
}

// setMasterRatio accepts 0.6, 60 or "60%". The ranges do not overlap, so no value is ambiguous.
func (s *Settings) setMasterRatio(text string) error {
	text, isPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
	share, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if !isPercent && share < 1 {
		share *= 100
	}
	share = math.Round(share)
	if err == nil && share >= layout.MinMasterPercent && share <= layout.MaxMasterPercent {
		s.MasterPercent = int(share)
		return nil
	}
	return errors.New("it must be from 0.1 to 0.9, or a percentage from 10 to 90")
}

func (p *parser) readSpiralSize(size entry) error {
	return p.readFields(size, map[string]func(entry) error{
		"cols": newScalarReader(newIntSetter(&p.SpiralCols, 0, term.MaxCols)),
		"rows": newScalarReader(newIntSetter(&p.SpiralRows, 0, term.MaxRows)),
	})
}

func (p *parser) readHooks(hooks entry) error {
	readers := map[string]func(entry) error{}
	for _, hook := range []Hook{OnExit, OnBlocked, OnTurn, OnBell} {
		readers[string(hook)] = func(e entry) error {
			command, err := e.getString("a command line, in quotes")
			switch {
			case err != nil:
				return err
			case strings.ContainsRune(command, 0):
				return errors.New("a command must not contain a NUL")
			case strings.TrimSpace(command) == "":
				delete(p.Hooks, hook)
			default:
				setMapEntry(&p.Hooks, hook, command)
			}
			return nil
		}
	}
	return p.readFields(hooks, readers)
}

func setMapEntry[Key comparable](table *map[Key]string, key Key, value string) {
	if *table == nil {
		*table = map[Key]string{}
	}
	(*table)[key] = value
}
