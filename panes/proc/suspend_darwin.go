package proc

// watchStops has nothing to do: without pidfds, waitForChild reports each stop.
func watchStops(int) (cancel func()) { return func() {} }
