//go:build linux

package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// runCases prints the results table. A peer's failure leaves an empty cell; a failure of magmux fails the run.
func runCases(list []benchCase, subjects []subject) error {
	var results []result
	var failed []string
	for i, c := range list {
		start := time.Now()
		r, err := measureCase(c, subjects)
		if err != nil {
			log.Printf("%s: %v", c.name, err)
		}
		if err != nil || slices.ContainsFunc(subjects, func(s subject) bool { return s.isMagmux && r.hasFailed(s) }) {
			failed = append(failed, c.name)
		}
		results = append(results, r)
		log.Printf("%d/%d %s (%.1f s)", i+1, len(list), c.name, time.Since(start).Seconds())
	}
	if err := report(os.Stdout, subjects, results); err != nil {
		return err
	}
	if len(failed) > 0 {
		return fmt.Errorf("FAILED for magmux: %s", strings.Join(failed, ", "))
	}
	return nil
}

// A result holds every round of one case, by subject name.
type result struct {
	benchCase
	samples map[string][][]float64 // by metric, then by round
	errs    map[string]error
}

func (r result) hasFailed(s subject) bool {
	return r.errs[s.name] != nil && !errors.Is(r.errs[s.name], errNotApplicable)
}

// measureCase runs the subjects alternately. It fails only if an input cannot be written.
func measureCase(c benchCase, subjects []subject) (result, error) {
	r := result{benchCase: c, samples: map[string][][]float64{}, errs: map[string]error{}}
	for _, in := range c.inputs {
		if err := in.write(); err != nil {
			return r, err
		}
	}
	for round := 0; round == 0 || round < *rounds && !c.singleRound; round++ {
		subjects = slices.DeleteFunc(slices.Clone(subjects), func(s subject) bool {
			return r.errs[s.name] != nil || c.inWideSet && *peers == "" && !s.inWideSet
		})
		values, errs := make([][]float64, len(subjects)), make([]error, len(subjects))
		var running sync.WaitGroup
		for i, s := range subjects {
			running.Go(func() { values[i], errs[i] = c.run(s) })
			if !c.concurrent {
				running.Wait()
			}
		}
		running.Wait()
		for i, s := range subjects {
			r.recordRound(s, values[i], errs[i])
		}
	}
	return r, nil
}

// recordRound stores a round's values. If the round failed, it discards all of the subject's samples.
func (r result) recordRound(s subject, values []float64, err error) {
	r.errs[s.name] = err
	if err != nil {
		if r.hasFailed(s) {
			log.Printf("%s, %s: %v", r.name, s.name, err)
		}
		delete(r.samples, s.name)
		return
	}
	if r.samples[s.name] == nil {
		r.samples[s.name] = make([][]float64, len(values))
	}
	for i, v := range values {
		r.samples[s.name][i] = append(r.samples[s.name][i], v)
	}
}
