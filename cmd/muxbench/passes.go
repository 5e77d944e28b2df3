//go:build linux

package main

import (
	"errors"
	"math"
	"time"
)

// An actionMedians holds the median costs of one action. All are NaN if the subject lacks the action.
type actionMedians struct{ us, cpuUS, bytes float64 }

// timePasses repeats a sequence of actions, and returns the medians of each.
func timePasses(
	t *terminal, actions int, act func(pass, i int) (time.Duration, error),
) (medians []actionMedians, err error) {
	samples := make([]struct{ us, cpuUS, bytes []float64 }, actions)
	meter := t.startMeter()
	err = repeatTrials(21, 1500*time.Millisecond, func(pass int) error {
		for i := range samples {
			elapsed, err := act(pass, i)
			if errors.Is(err, errNotApplicable) {
				continue
			} else if err != nil {
				return err
			}
			s, used := &samples[i], meter()
			s.us = append(s.us, toMicroseconds(elapsed))
			s.cpuUS = append(s.cpuUS, toMicroseconds(used.cpu))
			s.bytes = append(s.bytes, float64(used.bytes))
		}
		return nil
	})
	computeMedian := func(values []float64) float64 {
		if len(values) == 0 {
			return math.NaN()
		}
		return computeQuantile(values, 0.5)
	}
	for _, s := range samples {
		medians = append(medians, actionMedians{computeMedian(s.us), computeMedian(s.cpuUS), computeMedian(s.bytes)})
	}
	return medians, err
}
