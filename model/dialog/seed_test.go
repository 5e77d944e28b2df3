package dialog

import (
	"cmp"
	"flag"
	"os"
)

// The property tests try the same cases on every run. RAPID_SEED=0, with -count=1, tries new ones.
func init() { _ = flag.Set("rapid.seed", cmp.Or(os.Getenv("RAPID_SEED"), "1")) }
