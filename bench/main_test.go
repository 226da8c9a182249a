package main

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"testing"
)

// testdata/jax.jsonl holds the losses from peers.py --peer jax --in-order.
func TestLossesMatchJAX(t *testing.T) {
	text, err := os.ReadFile("testdata/jax.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	cases, err := readTimings(text)
	if err != nil || len(cases) < len(workloads) {
		t.Fatalf("read %d cases, and error %v", len(cases), err)
	}
	for _, want := range cases {
		t.Run(want.Workload, func(t *testing.T) {
			args := []string{"--only", want.Workload, "--in-order", "--repeat", "1", "--shape"}
			for size, n := range want.Shape {
				args = append(args, fmt.Sprint(size, "=", n))
			}
			if _, err := os.Stat(debianFashion); err != nil && want.Workload == "fashion-net" {
				t.Skip(err)
			}
			var out bytes.Buffer
			if err := run(args, &out); err != nil {
				t.Fatal(err)
			}
			got, err := readTimings(out.Bytes())
			if err != nil {
				t.Fatal(err)
			}
			if !(math.Abs(got[0].loss()-want.loss()) <= lossTolerance) {
				t.Errorf("the loss is %v, want %v", got[0].loss(), want.loss())
			}
		})
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for args, want := range map[string]string{
		"--only sweep mnist":                    "--only mnist: want one of incremental",
		"--shape hidden=50":                     "not a size of incremental",
		"--only lstm --shape cols=3 hidden=0":   "hidden=0: want NAME=N",
		"--only lstm --shape batch=9 rows=8":    "more than the 8 rows",
		"--repeat 0":                            "at least 1",
		"sweep":                                 "choose workloads with --only",
		"--only fashion-net --fashion testdata": "testdata",
	} {
		if err := run(strings.Fields(args), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want one with %q", args, err, want)
		}
	}
}

func TestTheRatioIsToTheFastestLibraryInOurPrecision(t *testing.T) {
	at := func(peer, dtype string, seconds float64) timing {
		return timing{Workload: "w", Peer: peer, Dtype: dtype, Min: seconds}
	}
	line, _, err := tableRow(at("optlab", "float64", 0.01), []timing{
		at("jax", "float64", 0.05), at("torch", "float64", 0.04), at("jax", "float64", 0.03),
		at("torch", "float32", 0.001), at("numba", "float64", 0.02),
	})
	if want := "| w | 10.0 | jax 30.0 | 3.00 | numba 20.0, torch 40.0 |"; line != want || err != nil {
		t.Errorf("got %q and error %v, want %q", line, err, want)
	}
}

// BenchmarkWorkloads is for profiling. SHAPE overrides sizes, as --shape does.
func BenchmarkWorkloads(b *testing.B) {
	for _, name := range workloadNames {
		b.Run(name, func(b *testing.B) {
			o, err := parse([]string{"--only", name, "--shape", os.Getenv("SHAPE")})
			if err != nil {
				b.Fatal(err)
			}
			work := workloads[name].prepare(o.sizesOf(name), o)
			for b.Loop() {
				work()
			}
		})
	}
}
