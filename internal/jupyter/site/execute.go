package site

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/optlab-go/optlab/internal/jupyter"
)

var (
	//go:embed execute.py
	executePY []byte
	//go:embed cells.html.j2
	cellsTemplate []byte
)

// Options says how notebooks are executed.
type Options struct {
	Seed    int64         // shifts every random stream; 0 shifts nothing
	Timeout time.Duration // for each cell
	Jobs    int           // notebooks at once; 0 means one for each core
	Strict  bool          // a cell that writes to standard error fails
}

// A Page is an executed notebook. execute.py fills in the fields.
type Page struct {
	Notebook `json:"-"`

	Title         string
	Summary, Body template.HTML
	Sections      []struct{ ID, Title string }
	Claims        []Claim
	Saved         string    // the notebook with static outputs
	Seconds       []float64 // for each cell
	Stderr        []cellText
	Failure       *cellText
}

type cellText struct {
	Cell int // -1 for the notebook as a whole
	Text string
}

// Execute runs the notebooks, several at once. It runs all of them, and
// returns an error for each that failed.
func Execute(ctx context.Context, in *jupyter.Install, notebooks []Notebook, opts Options) ([]Page, error) {
	pages, errs := make([]Page, len(notebooks)), make([]error, len(notebooks))
	var group errgroup.Group
	group.SetLimit(cmp.Or(opts.Jobs, runtime.GOMAXPROCS(0)))
	var finished atomic.Int32
	in.Progress.Printf("Running %s ...", count(len(notebooks), "notebook"))
	for i, nb := range notebooks {
		group.Go(func() error {
			start := time.Now()
			pages[i], errs[i] = execute(ctx, in, nb, opts)
			if ctx.Err() == nil {
				in.Progress.Printf("[%*d/%d] %-28s %5.1f s  %s", len(strconv.Itoa(len(notebooks))), finished.Add(1), len(notebooks),
					nb.Name, time.Since(start).Seconds(), pages[i].outcome(errs[i]))
			}
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs
	return pages, cmp.Or(ctx.Err(), errors.Join(errs...))
}

func (p Page) outcome(err error) string {
	if err != nil {
		return "FAILED"
	}
	if len(p.Seconds) == 0 {
		return "no cells"
	}
	slowest := slices.Max(p.Seconds)
	return fmt.Sprintf("slowest is cell %d, %.1f s", slices.Index(p.Seconds, slowest)+1, slowest)
}

func execute(ctx context.Context, in *jupyter.Install, nb Notebook, opts Options) (Page, error) {
	page := Page{Notebook: nb}
	tmp, err := os.MkdirTemp("", "optlab-render")
	if err != nil {
		return page, err
	}
	defer os.RemoveAll(tmp)
	file := func(name string) string { return filepath.Join(tmp, name) }
	if err := errors.Join(
		os.WriteFile(file("execute.py"), executePY, 0o600),
		os.WriteFile(file("cells.j2"), cellsTemplate, 0o600),
		os.WriteFile(file("in.ipynb"), nb.data, 0o600),
		os.Mkdir(file("work"), 0o700),
	); err != nil {
		return page, err
	}

	cmd := in.Headless(ctx, file("execute.py"), file("in.ipynb"), file("cells.j2"), file("out.json"),
		fmt.Sprintf("%.0f", math.Ceil(opts.Timeout.Seconds())))
	cmd.Dir = file("work")
	if nb.file != "" {
		cmd.Dir = filepath.Dir(nb.file) // as in JupyterLab, so that cells find their data
	}
	seed := ""
	if opts.Seed != 0 {
		seed = strconv.FormatInt(opts.Seed, 10)
	}
	cmd.Env = append(cmd.Env, "OPTLAB_SEED="+seed)
	if log, err := cmd.CombinedOutput(); err != nil {
		return page, fmt.Errorf("%s: nbconvert failed: %w\n%s\n`optlab doctor` checks the install", nb.label(), err, jupyter.Tail(string(log)))
	}
	result, err := os.ReadFile(file("out.json"))
	if err == nil {
		err = json.Unmarshal(result, &page)
	}
	switch {
	case err != nil:
		return page, fmt.Errorf("%s: %w", nb.label(), err)
	case page.Failure != nil:
		return page, nb.errorAt(*page.Failure)
	case opts.Strict && len(page.Stderr) > 0:
		return page, nb.errorAt(cellText{page.Stderr[0].Cell, "wrote to standard error:\n" + page.Stderr[0].Text})
	}
	page.Title = cmp.Or(page.Title, nb.Name)
	for i := range page.Claims {
		page.Claims[i].Notebook = nb.Name
	}
	return page, nil
}

// errorAt quotes the start of a cell's complaint, which is where Go puts the cause.
func (nb Notebook) errorAt(c cellText) error {
	if c.Cell < 0 {
		return fmt.Errorf("%s: %s", nb.label(), c.Text)
	}
	lines := strings.Split(strings.TrimSpace(c.Text), "\n")
	return fmt.Errorf("%s, %s:\n    %.4000s", nb.label(), nb.cell(c.Cell), strings.Join(lines[:min(len(lines), 25)], "\n    "))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
