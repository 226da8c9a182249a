package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	source "github.com/optlab-go/optlab"
	"github.com/optlab-go/optlab/internal/jupyter"
)

func init() {
	var copyOnly bool
	cmd := &cobra.Command{
		Use:   "lab [DIR] [-- JUPYTER FLAGS]",
		Short: "Open the notebooks in JupyterLab",
		Long: `Open JupyterLab on DIR (default optlab-work), after copying in the notebooks
that it lacks. A notebook that is already there is never changed.
Ctrl-C stops JupyterLab and its kernels.`,
		Example:               "  optlab lab\n  optlab lab my-course -- --port 9000 --no-browser",
		DisableFlagsInUseLine: true,
		RunE:                  func(cmd *cobra.Command, args []string) error { return lab(cmd, args, copyOnly) },
	}
	cmd.Flags().BoolVar(&copyOnly, "copy-only", false, "copy the notebooks and stop, for use with another Jupyter")
	root.AddCommand(cmd)
}

func lab(cmd *cobra.Command, args []string, copyOnly bool) error {
	var flags []string
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, flags = args[:dash], args[dash:]
	}
	dir := "optlab-work"
	if len(args) > 1 {
		return fmt.Errorf("lab opens one folder, and got %q; JupyterLab's flags go after --", args)
	} else if len(args) == 1 {
		dir = args[0]
	}

	added, outdated, err := jupyter.CopyNotebooks(source.Tree, dir)
	if err != nil {
		return fmt.Errorf("cannot copy the notebooks to %s: %w. Name a folder that is writable and has room: optlab lab DIR", dir, err)
	}
	log := cmd.ErrOrStderr()
	if len(added) > 0 {
		fmt.Fprintf(log, "New notebooks in %s: %d.\n", dir, len(added))
	}
	if len(outdated) > 0 {
		fmt.Fprintf(log, "These have a newer version. Yours are unchanged; to get the new one, rename yours and start again:\n    %s\n",
			strings.Join(outdated, "\n    "))
	}
	if copyOnly {
		return nil
	}

	in, err := jupyter.Setup(cmd.Context(), installOptions(cmd))
	if err != nil {
		return err
	}
	defer in.Close()
	const tour = "00-tour.ipynb"
	if slices.Contains(added, tour) && !strings.Contains(strings.Join(flags, " "), "default_url") {
		flags = append(flags, "--LabApp.default_url=/lab/tree/"+tour)
	}
	return in.Lab(cmd.Context(), dir, flags, log)
}
