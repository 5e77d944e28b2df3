package term

// A few bytes can rewrite the whole screen, so the size of a write does not bound its duration.
// Each operation whose cost is not proportional to its bytes is therefore charged to a budget.
const (
	// writeBudget is the work that one WriteBounded may start, in cells: a few milliseconds at most.
	writeBudget = 1 << 19
	// rowOverhead is the fixed cost of an operation on a row, in cells.
	rowOverhead = 32
)

// WriteBounded is Write, but stops once it has used writeBudget. It returns the number of bytes applied, which is at
// least 1 unless p is empty.
func (t *Terminal) WriteBounded(p []byte) int { return t.write(p, writeBudget) }

// chargeRows charges for an operation on rowCount whole rows.
func (t *Terminal) chargeRows(rowCount int) { t.budget -= rowCount * (t.cols + rowOverhead) }
