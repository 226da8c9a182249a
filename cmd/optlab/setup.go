package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/optlab-go/optlab/internal/assets"
	"github.com/optlab-go/optlab/internal/jupyter"
)

func init() {
	var prefix string
	var noCompletion bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Install everything now, or repair it",
		Long: `Install the Go kernel, JupyterLab, nbgrader, ECharts and MathJax in your cache
folder (or in OPTLAB_CACHE), and repair what is damaged. After this, optlab
needs no network.

With --prefix, install only the kernel, for all users of the Jupyter there.`,
		Example: "  optlab setup\n  sudo optlab setup --prefix /usr/local",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts := installOptions(cmd)
			opts.Thorough = true
			if prefix != "" {
				spec, err := jupyter.SetupShared(cmd.Context(), opts, prefix, !noCompletion)
				if err == nil {
					fmt.Fprintf(cmd.OutOrStdout(), "The kernel \"Go (optlab)\" is installed in %s.\n", spec)
				}
				return err
			}
			in, err := jupyter.Setup(cmd.Context(), opts)
			if err != nil {
				return err
			}
			defer in.Close()
			if !noCompletion {
				if err := in.EnsureCompletion(cmd.Context()); err != nil {
					return err
				}
			}
			fmt.Fprintf(cmd.OutOrStdout(), "optlab is set up in %s. Start it with `optlab lab`.\n", assets.CacheDir())
			return nil
		},
	}
	cmd.Flags().StringVar(&prefix, "prefix", "", "install the kernel under `DIR`/share, for all users")
	cmd.Flags().BoolVar(&noCompletion, "no-completion", false, "do not build gopls, which gives code completion")
	root.AddCommand(cmd)
}
