package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/optlab-go/optlab/internal/jupyter"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "doctor",
		Short: "Say what is missing, and how to get it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			for _, f := range jupyter.Diagnose(cmd.Context(), true) {
				state := "ok"
				switch {
				case !f.OK && f.Optional:
					state = "absent"
				case !f.OK:
					state, err = "MISSING", errors.New("notebooks cannot run yet")
				}
				fmt.Fprintf(cmd.OutOrStdout(), "%-8s %-14s %s\n", state, f.Part, f.Detail)
			}
			return err
		},
	})
}
