package finder

import (
	"cmp"
	"flag"
	"os"
)

// Property tests use a fixed seed. Set RAPID_SEED=0, with -count=1, for random cases.
func init() { _ = flag.Set("rapid.seed", cmp.Or(os.Getenv("RAPID_SEED"), "1")) }
