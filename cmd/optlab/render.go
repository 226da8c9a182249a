package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	source "github.com/optlab-go/optlab"
	"github.com/optlab-go/optlab/internal/jupyter"
	"github.com/optlab-go/optlab/internal/jupyter/site"
)

type renderFlags struct {
	site.Options
	out, title string
	refresh    bool
}

func init() {
	var f renderFlags
	cmd := &cobra.Command{
		Use:   "render [NOTEBOOK...] --out DIR",
		Short: "Run notebooks and publish them as web pages",
		Long: `Run notebooks (default: the course) and write a site: index.html, a page for
each, and claims.json. A folder stands for the notebooks in it. If --out ends
in .html, one notebook becomes one self-contained file.

It fails if a cell fails or a claim misses, and then leaves an earlier site as it is.`,
		Example: `  optlab render --out site
  optlab render my-answers.ipynb --out my-answers.html
  optlab render --refresh notebooks`,
		RunE: f.render,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "the site's folder `DIR`, or one FILE.html")
	flags.StringVar(&f.title, "title", "How neural networks are trained", "the site's title")
	flags.BoolVar(&f.refresh, "refresh", false, "save the new outputs in the notebooks themselves, as static pictures")
	flags.Int64Var(&f.Seed, "seed", 0, "shift every random stream by `N`")
	flags.DurationVar(&f.Timeout, "timeout", 2*time.Minute, "time limit for each cell")
	flags.IntVar(&f.Jobs, "jobs", 0, "run `N` notebooks at once (default: one for each core)")
	flags.BoolVar(&f.Strict, "strict", false, "fail if a cell writes to standard error")
	root.AddCommand(cmd)
}

// notebooks checks the request, and reads what it names.
func (f *renderFlags) notebooks(args []string) (notebooks []site.Notebook, err error) {
	switch {
	case f.out == "" && !f.refresh:
		return nil, errors.New("say where the pages go: --out DIR, or --out FILE.html for one notebook")
	case f.refresh && len(args) == 0:
		return nil, errors.New("--refresh rewrites notebooks, so name them or their folder")
	case f.Timeout <= 0:
		return nil, fmt.Errorf("--timeout is %v, want a positive time such as 90s", f.Timeout)
	case f.Jobs < 0:
		return nil, fmt.Errorf("--jobs is %d, want 1 or more", f.Jobs)
	case len(args) == 0:
		notebooks, err = site.Course(source.Tree)
	default:
		notebooks, err = site.Read(args...)
	}
	if err == nil && f.out != "" {
		err = site.Target(f.out).Check(notebooks)
	}
	return notebooks, err
}

func (f *renderFlags) render(cmd *cobra.Command, args []string) error {
	notebooks, err := f.notebooks(args)
	if err != nil {
		return err
	}
	in, err := jupyter.Setup(cmd.Context(), installOptions(cmd))
	if err != nil {
		return err
	}
	defer in.Close()
	pages, err := site.Execute(cmd.Context(), in, notebooks, f.Options)
	if err != nil {
		return fmt.Errorf("%w\nNothing was written", err)
	}

	misses := site.Misses(pages)
	if target := site.Target(f.out); f.out != "" {
		if misses != nil && target.Exists() {
			return fmt.Errorf("%w\n%s is left as it was. To see the pages with the misses, choose a new --out", misses, target)
		}
		if err := target.Write(f.title, pages, in.Script); err != nil {
			return fmt.Errorf("writing %s: %w", target, err)
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Wrote", target.Entry())
	}
	if misses != nil || !f.refresh {
		return misses
	}
	var errs []error
	for _, p := range pages {
		changed, err := site.Refresh(p)
		if errs = append(errs, err); changed && err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "Refreshed %s (%d KB)\n", p.Name, len(p.Saved)/1000)
		}
	}
	return errors.Join(errs...)
}
