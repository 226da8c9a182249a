// Command bench times optlab, through its public API, on the workloads that
// peers/README.md defines. It prints a JSON line for each or, with --compare,
// runs the peers too and prints the ratios.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/optlab-go/optlab/pkg/optlab"
)

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

const debianFashion = "/usr/share/datasets/fashion-mnist"

type options struct {
	only, peers      list
	shape            sizes
	repeat, threads  int
	inOrder, compare bool
	fashion, python  string
}

func run(args []string, out io.Writer) error {
	o, err := parse(args)
	if err != nil {
		return err
	}
	if o.threads > 0 {
		runtime.GOMAXPROCS(o.threads)
	}
	if o.compare {
		return compare(o, out)
	}
	for _, name := range o.only {
		t, err := measure(name, o)
		if err != nil {
			return err
		}
		if err := json.NewEncoder(out).Encode(t); err != nil {
			return err
		}
	}
	return nil
}

// list is a flag that takes several values.
type list []string

func (l *list) String() string         { return strings.Join(*l, " ") }
func (l *list) Set(value string) error { *l = append(*l, strings.Fields(value)...); return nil }

func parse(args []string) (o options, err error) {
	var shape list
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.Var(&o.only, "only", "`workloads` to run (default: all)")
	flags.Var(&shape, "shape", "`sizes` to override, e.g. hidden=50 batch=20")
	flags.IntVar(&o.repeat, "repeat", 3, "warm runs after the first call")
	flags.IntVar(&o.threads, "threads", 0, "cores to use (default: all)")
	flags.BoolVar(&o.inOrder, "in-order", false, "no shuffling: compare losses, not times")
	flags.StringVar(&o.fashion, "fashion", debianFashion, "Fashion-MNIST's `folder`")
	flags.BoolVar(&o.compare, "compare", false, "run the peers too, and print the ratios")
	flags.Var(&o.peers, "peer", "with --compare, the `peers` to run (default: all)")
	flags.StringVar(&o.python, "python", "python3", "with --compare, the `interpreter` that has the peers")

	// As in peers.py, a list goes on until the next flag.
	var joined []string
	for _, arg := range args {
		if n := len(joined); n >= 2 && !strings.HasPrefix(arg, "-") &&
			slices.Contains([]string{"only", "shape", "peer"}, strings.TrimLeft(joined[n-2], "-")) {
			joined[n-1] += " " + arg
		} else {
			joined = append(joined, arg)
		}
	}
	switch err := flags.Parse(joined); {
	case err != nil:
		return o, err
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected %q: choose workloads with --only", flags.Arg(0))
	case o.repeat < 1 || o.threads < 0:
		return o, errors.New("--repeat must be at least 1, and --threads not negative")
	}
	if o.only == nil {
		o.only = workloadNames
	}
	o.shape = sizes{}
	for _, item := range shape {
		name, text, _ := strings.Cut(item, "=")
		if o.shape[name], err = strconv.Atoi(text); err != nil || o.shape[name] < 1 {
			return o, fmt.Errorf("--shape %s: want NAME=N with N a positive integer", item)
		}
	}
	for _, name := range o.only {
		w, ok := workloads[name]
		if !ok {
			return o, fmt.Errorf("--only %s: want one of %s", name, strings.Join(workloadNames, ", "))
		}
		for size := range o.shape {
			if w.sizes[size] == 0 {
				return o, fmt.Errorf("--shape %s: not a size of %s; choose workloads with --only", size, name)
			}
		}
	}
	return o, nil
}

func (o options) sizesOf(workload string) sizes {
	size := maps.Clone(workloads[workload].sizes)
	maps.Copy(size, o.shape)
	return size
}

// A timing is one line of output, from this program or from peers.py.
type timing struct {
	Workload     string   `json:"workload"`
	Peer         string   `json:"peer"`
	Dtype        string   `json:"dtype"`
	Min          float64  `json:"min_s"`
	Median       float64  `json:"median_s"`
	CPU          float64  `json:"cpu_s"`
	First        float64  `json:"first_s"`
	Startup      float64  `json:"startup_s"`
	Loss         *float64 `json:"loss"` // null after divergence, since JSON has no infinity
	Extrapolated bool     `json:"extrapolated"`
	Repeat       int      `json:"repeat"`
	Shape        sizes    `json:"shape"`
	Threads      int      `json:"threads"`
	InOrder      bool     `json:"in_order"`
}

func measure(name string, o options) (t timing, err error) {
	defer func() { // the workloads call Must, as cells do
		if failure := recover(); failure != nil {
			var isError bool
			if err, isError = failure.(error); !isError {
				panic(failure)
			}
			err = fmt.Errorf("%s: %w", name, err)
		}
	}()
	size := o.sizesOf(name)
	if size["rows"] > 0 && size["batch"] > size["rows"] && name != "sweep" {
		return t, fmt.Errorf("%s: batch=%d is more than the %d rows", name, size["batch"], size["rows"])
	}
	work := workloads[name].prepare(size, o)

	var wall, cpu optlab.Sample
	var finalLoss func() float64
	for range 1 + o.repeat {
		runtime.GC()
		start, startCPU := time.Now(), cpuTime()
		finalLoss = work()
		wall, cpu = append(wall, time.Since(start).Seconds()), append(cpu, (cpuTime()-startCPU).Seconds())
	}
	round := func(seconds float64) float64 { return math.Round(seconds*1e5) / 1e5 }
	warm := wall[1:]
	t = timing{
		Workload: name, Peer: "optlab", Dtype: "float64",
		Min: round(warm.Min()), Median: round(warm.Median()), CPU: round(cpu[1:].Min()),
		First: round(wall[0]), Startup: round(max(wall[0]-warm.Min(), 0)),
		Repeat: o.repeat, Shape: o.shape, Threads: o.threads, InOrder: o.inOrder,
	}
	if value := finalLoss(); !math.IsInf(value, 0) && !math.IsNaN(value) {
		t.Loss = &value
	}
	return t, nil
}
