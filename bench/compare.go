package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

const peersScript = "bench/peers/peers.py"

// compare runs each workload on both sides, and prints a Markdown table.
func compare(o options, out io.Writer) error {
	if _, err := os.Stat(peersScript); err != nil {
		return fmt.Errorf("%w: run --compare from the top of the repository", err)
	}
	if o.inOrder {
		return compareLosses(o, out)
	}
	// Extra threads slow small problems down, so a peer gets the better of two tries.
	threads := slices.Compact([]int{o.threads, 1})
	fmt.Fprintln(out, "| Workload | optlab (ms) | Fastest library | Ratio | Others (ms) |\n| --- | ---: | --- | ---: | --- |")
	logSum := 0.0
	for _, name := range o.only {
		ours := timing{Min: math.Inf(1)}
		var theirs []timing
		for _, n := range threads { // in turns, so that a slow spell of the machine hits both sides
			peers, err := runPeers(name, o, n)
			if err != nil {
				return err
			}
			again, err := measure(name, o)
			if err != nil {
				return err
			}
			if theirs = append(theirs, peers...); again.Min < ours.Min {
				ours = again
			}
		}
		line, ratio, err := tableRow(ours, theirs)
		if err != nil {
			return err
		}
		fmt.Fprintln(out, line)
		logSum += math.Log(ratio)
	}
	fmt.Fprintf(out, "| Geometric mean | | | %.2f | |\n", math.Exp(logSum/float64(len(o.only))))
	return nil
}

// tableRow credits each peer with its best time in our precision, and sets ours
// against the fastest library. The Numba peer is a hand-written loop, not a library.
func tableRow(ours timing, theirs []timing) (line string, ratio float64, err error) {
	slices.SortFunc(theirs, func(a, b timing) int { return cmp.Compare(a.Min, b.Min) })
	var fastest string
	var others []string
	seen := map[string]bool{}
	for _, t := range theirs {
		if t.Dtype != ours.Dtype || seen[t.Peer] {
			continue
		}
		seen[t.Peer] = true
		if entry := fmt.Sprintf("%s %.1f", t.Peer, 1000*t.Min); fastest == "" && t.Peer != "numba" {
			fastest, ratio = entry, t.Min/ours.Min
		} else {
			others = append(others, entry)
		}
	}
	if fastest == "" {
		return "", 0, fmt.Errorf("%s: no library ran: add jax to --peer", ours.Workload)
	}
	return fmt.Sprintf("| %s | %.1f | %s | %.2f | %s |", ours.Workload, 1000*ours.Min, fastest, ratio, strings.Join(others, ", ")), ratio, nil
}

const lossTolerance = 1e-8

// compareLosses shows that both sides do the same work.
func compareLosses(o options, out io.Writer) error {
	o.peers, o.repeat = list{"jax"}, 1
	fmt.Fprintln(out, "| Workload | optlab's loss | JAX's loss | Difference |\n| --- | --- | --- | --- |")
	var differing []string
	for _, name := range o.only {
		theirs, err := runPeers(name, o, o.threads)
		if err != nil {
			return err
		}
		ours, err := measure(name, o)
		if err != nil {
			return err
		}
		a, b := ours.loss(), theirs[0].loss() // float64 comes first
		fmt.Fprintf(out, "| %s | %.15g | %.15g | %.1e |\n", name, a, b, math.Abs(a-b))
		if !(math.Abs(a-b) <= lossTolerance) {
			differing = append(differing, name)
		}
	}
	if differing != nil {
		return fmt.Errorf("the losses differ by more than %g on %s", lossTolerance, strings.Join(differing, ", "))
	}
	return nil
}

func (t timing) loss() float64 {
	if t.Loss == nil {
		return math.Inf(1)
	}
	return *t.Loss
}

// runPeers runs peers.py on one workload.
func runPeers(name string, o options, threads int) ([]timing, error) {
	args := []string{peersScript, "--only", name, "--repeat", strconv.Itoa(o.repeat), "--fashion", o.fashion, "--threads", strconv.Itoa(threads)}
	if o.inOrder {
		args = append(args, "--in-order")
	}
	if o.peers != nil {
		args = append(append(args, "--peer"), o.peers...)
	}
	if len(o.shape) > 0 {
		args = append(args, "--shape")
		for size, n := range o.shape {
			args = append(args, fmt.Sprint(size, "=", n))
		}
	}
	cmd := exec.Command(o.python, args...)
	cmd.Stderr = os.Stderr
	text, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("running the peers: %w: see bench/README.md for their environment", err)
	}
	return readTimings(text)
}

func readTimings(text []byte) (timings []timing, err error) {
	for line := range bytes.Lines(text) {
		var t timing
		if err := json.Unmarshal(line, &t); err != nil {
			return nil, fmt.Errorf("reading the peers' line %q: %w", line, err)
		}
		timings = append(timings, t)
	}
	return timings, nil
}
