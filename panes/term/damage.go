package term

// damage records the version at which each row last changed, so that a painter can skip unchanged rows.
type damage struct {
	version, screenVersion uint64
	rowVersions            []uint64
}

func (d *damage) markRow(y int) { d.rowVersions[y] = d.version }
func (d *damage) markAll()      { d.screenVersion = d.version }

func (d *damage) resize(rows int) {
	d.version++
	d.rowVersions = make([]uint64, rows)
	d.markAll()
}

// Version returns a number that increases whenever the terminal may have changed.
func (t *Terminal) Version() uint64 { return t.damage.version }

// ChangedSince reports whether LinkedRow(y) may have changed since version.
func (t *Terminal) ChangedSince(y int, version uint64) bool {
	// A row's links depend on the rest of its line.
	for y > 0 && t.damage.screenVersion <= version && t.VisibleRow(y-1).Wrapped {
		y--
	}
	for ; y < t.rows; y++ {
		if max(t.damage.screenVersion, t.damage.rowVersions[y]) > version {
			return true
		}
		if !t.VisibleRow(y).Wrapped {
			break
		}
	}
	return false
}
