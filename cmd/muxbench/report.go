//go:build linux

package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
)

// A row holds one metric's median for each subject that supports it.
type row struct {
	name string
	metric
	values map[string]float64
}

func (r result) buildRows() (rows []row) {
	for i, f := range r.metrics {
		measured := row{r.name + ":" + f.unit, f, map[string]float64{}}
		for name, samples := range r.samples {
			if v := computeQuantile(samples[i], 0.5); !math.IsNaN(v) {
				measured.values[name] = v
			}
		}
		rows = append(rows, measured)
		if baseline, known := measured.values[bare.name]; known && f.target.addedLead > 0 {
			added := row{
				r.name + ":added-" + f.unit, metric{target: target{lead: f.target.addedLead}}, map[string]float64{},
			}
			for name, v := range measured.values {
				added.values[name] = max(0, v-baseline)
			}
			rows = append(rows, added)
		}
	}
	return rows
}

const legend = `lead: how many times better magmux is than the best other multiplexer (under 1: behind)
attached-lead: how many times better attached magmux is than magmux in the foreground
added: less the bare PTY's figure. 80x24-64p-1000r: the window, its panes, and each one's rows of history`

func report(out io.Writer, subjects []subject, results []result) error {
	var rows []row
	for _, r := range results {
		rows = append(rows, r.buildRows()...)
	}
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(s subject) bool {
		return !slices.ContainsFunc(rows, func(r row) bool { return r.has(s) })
	})
	head := []string{"figure"}
	for _, s := range subjects {
		head = append(head, s.name)
	}
	lines := []string{strings.Join(append(head, "lead", "attached-lead", "target", "verdict"), "\t")}
	for _, r := range rows {
		lines = append(lines, strings.Join(r.formatCells(subjects), "\t"))
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprintln(table, strings.Join(append(lines, legend), "\n")); err != nil {
		return err
	}
	return table.Flush()
}

func (r row) has(s subject) bool {
	_, has := r.values[s.name]
	return has
}

// getValue returns NaN for a subject without a value. The NaN propagates to every lead computed from it.
func (r row) getValue(s subject) float64 {
	if !r.has(s) {
		return math.NaN()
	}
	return r.values[s.name]
}

// getMagmuxValue returns the foreground value, or the attached value for a case that needs an attached session.
func (r row) getMagmuxValue() float64 {
	if r.has(magmux) {
		return r.getValue(magmux)
	}
	return r.getValue(attached)
}

// computeLeadOver returns NaN if none of subjects has a value.
func (r row) computeLeadOver(subjects ...subject) float64 {
	var competitors []float64
	for _, s := range subjects {
		if s.isCompetitor() && r.has(s) {
			competitors = append(competitors, r.getValue(s))
		}
	}
	if len(competitors) == 0 {
		return math.NaN()
	}
	return r.computeLead(r.getMagmuxValue(), competitors)
}

func (r row) formatCells(subjects []subject) []string {
	cells := []string{r.name}
	for _, s := range subjects {
		cells = append(cells, formatValue(r.getValue(s)))
	}
	attachedLead := r.computeLead(r.getValue(attached), []float64{r.getValue(magmux)})
	return append(
		cells, formatLead(r.computeLeadOver(allPeers...)), formatLead(attachedLead), r.target.String(),
		r.formatVerdict(),
	)
}

// formatVerdict returns "" if the row has no target and no comparison that applies.
func (r row) formatVerdict() string {
	var notes []string
	switch t, lead, magmuxValue := r.target, r.computeLeadOver(allPeers...), r.getMagmuxValue(); {
	case t.upperBound > 0 && magmuxValue < t.upperBound,
		t.lead > 0 && lead >= t.lead,
		t.bareFraction > 0 && magmuxValue >= t.bareFraction*r.getValue(bare):
		notes = append(notes, "met")
	case t.upperBound > 0 && magmuxValue >= t.upperBound, lead < t.lead:
		notes = append(notes, "SHORT")
	}
	if r.computeLeadOver(tmux) < 1 {
		notes = append(notes, "BEHIND tmux")
	}
	return strings.Join(notes, ", ")
}

func (t target) String() string {
	switch {
	case t.upperBound > 0:
		return "<" + formatValue(t.upperBound)
	case t.bareFraction > 0:
		return fmt.Sprintf("%g or %g%% of bare", t.lead, 100*t.bareFraction)
	case t.lead > 0:
		return formatValue(t.lead)
	}
	return "-"
}

func formatLead(lead float64) string {
	if math.IsNaN(lead) {
		return "-"
	}
	return fmt.Sprintf("%.2f", lead)
}

// formatValue prints four significant digits, or more to avoid an exponent.
func formatValue(v float64) string {
	switch {
	case math.IsNaN(v):
		return "-"
	case v >= 1000:
		return fmt.Sprintf("%.0f", v)
	}
	return fmt.Sprintf("%.4g", v)
}

// computeLead returns how many times better magmuxValue is than the best competitor. Zero against zero is a tie, and a
// cost of zero against any other is +Inf.
func (f metric) computeLead(magmuxValue float64, competitors []float64) float64 {
	numerator, denominator := slices.Min(competitors), magmuxValue
	if f.higherIsBetter {
		numerator, denominator = magmuxValue, slices.Max(competitors)
	}
	switch {
	case numerator == denominator:
		return 1
	case denominator == 0 && !math.IsNaN(numerator):
		return math.Inf(1)
	}
	return numerator / denominator
}

func computeQuantile[T cmp.Ordered](values []T, q float64) T {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[min(int(q*float64(len(sorted))), len(sorted)-1)]
}
