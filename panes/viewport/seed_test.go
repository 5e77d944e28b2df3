package viewport

import (
	"cmp"
	"flag"
	"os"
)

// Property tests use a fixed seed. Set RAPID_SEED=0 and pass -count=1 for a random one.
func init() { _ = flag.Set("rapid.seed", cmp.Or(os.Getenv("RAPID_SEED"), "1")) }
