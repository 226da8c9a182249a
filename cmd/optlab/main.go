// Optlab opens, runs and publishes notebooks on how neural networks are trained.
//
// Each command has a file of its own, which adds it to root.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	source "github.com/optlab-go/optlab"
	"github.com/optlab-go/optlab/internal/jupyter"
)

var root = &cobra.Command{
	Use:   "optlab",
	Short: "Learn and teach how neural networks are trained, in Go notebooks",
	Long: `Learn and teach how neural networks are trained, in Go notebooks.

Start with "optlab lab". Each command sets up what it lacks on first use.`,
	SilenceErrors:     true,
	SilenceUsage:      true,
	CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "optlab: interrupted")
		os.Exit(130)
	default:
		fmt.Fprintln(os.Stderr, "optlab:", err)
		os.Exit(1)
	}
}

// installOptions is what every command that needs Jupyter passes to set-up.
func installOptions(cmd *cobra.Command) jupyter.Options {
	return jupyter.Options{Source: source.Tree, Log: cmd.ErrOrStderr()}
}
