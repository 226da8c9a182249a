package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optlab-go/optlab/pkg/compare"
	"github.com/optlab-go/optlab/pkg/optlab"
)

type compareFlags struct {
	dataFlags
	out, test, activation string
	optimizers            []string
	hidden                []int
	epochs, batch, seeds  int
}

func init() { root.AddCommand(compareCommand()) }

func compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare DATA --out FILE.html",
		Short: "Race tuned optimizers on a file or a built-in data set",
		Long: `Race optimizers on a file, or on a built-in set:
` + builtInNames() + `.

A fifth of the rows is held out for the test. Each optimizer's rate is tuned by
short trials on the others, and then all get the same steps over several seeds.
It prints a table and writes a report. "optlab data" shows how a file is read.`,
		Example: `  optlab compare digits --out digits.html
  optlab compare houses.csv --target price --hidden 64,64 --out houses.html`,
		Args: oneDataSet,
		RunE: f.compare,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "write the report to `FILE.html` (default: only print the table)")
	flags.IntSliceVar(&f.hidden, "hidden", nil, "the `WIDTHS` of the hidden layers, as in 64,32, or 0 for none (default: 64, or 128 past 256 inputs)")
	flags.StringVar(&f.activation, "activation", "relu", "relu, tanh, sigmoid or softplus")
	flags.IntVar(&f.epochs, "epochs", 0, "passes over the training rows (default: 30; more for few rows, fewer for many)")
	flags.IntVar(&f.batch, "batch", 0, "rows in a batch (default: 32, or 128 past 20,000 rows)")
	flags.IntVar(&f.seeds, "seeds", 3, "runs of each optimizer")
	flags.StringSliceVar(&f.optimizers, "optimizers", usualNames(), "the `NAMES` of those that race")
	flags.StringVar(&f.test, "test", "", "take the test rows from `FILE`")
	f.addTo(cmd)
	return cmd
}

func usualNames() (names []string) {
	for _, o := range compare.Usual() {
		names = append(names, strings.ToLower(o.Rule().Name))
	}
	return names
}

func (f *compareFlags) compare(cmd *cobra.Command, args []string) error {
	if err := f.checkOut(args[0]); err != nil {
		return err
	}
	race, err := f.race(cmd, args[0])
	if err != nil {
		return err
	}
	outcome, err := interruptibly(cmd.Context(), func() (*compare.Outcome, error) { return race.Run(cmd.Context()) })
	if err != nil {
		return err
	}
	if err := f.print(cmd, outcome); err != nil || f.out == "" {
		return err
	}
	if err := outcome.Report().Save(f.out); err != nil || f.json {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), "\nWrote", f.out)
	return err
}

// checkOut finds a mistake in --out before the work is done.
func (f *compareFlags) checkOut(data string) error {
	if f.out == "" {
		return nil
	}
	if !strings.EqualFold(filepath.Ext(f.out), ".html") {
		return fmt.Errorf("--out is %q, want a name that ends in .html", f.out)
	}
	out, err := os.Stat(f.out)
	if os.IsNotExist(err) {
		return nil
	} else if err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	if in, err := os.Stat(data); out.IsDir() || err == nil && os.SameFile(in, out) {
		return fmt.Errorf("--out is %q, which is a folder or the data itself: choose another name", f.out)
	}
	return nil
}

func (f *compareFlags) race(cmd *cobra.Command, name string) (race compare.Race, err error) {
	data, err := f.data(name)
	if err != nil {
		return race, err
	}
	if f.test != "" {
		data = data.HoldOutFile(f.test)
	}
	var rivals []optlab.Optimizer
	for _, name := range f.optimizers {
		i := slices.Index(usualNames(), strings.ToLower(strings.TrimSpace(name)))
		if i < 0 {
			return race, fmt.Errorf("--optimizers has %q, want some of %s", name, strings.Join(usualNames(), ", "))
		}
		rivals = append(rivals, compare.Usual()[i])
	}
	activations := []optlab.Activation{optlab.ReLU, optlab.Tanh, optlab.Sigmoid, optlab.Softplus}
	i := slices.IndexFunc(activations, func(sigma optlab.Activation) bool { return strings.EqualFold(sigma.String(), f.activation) })
	if i < 0 {
		return race, fmt.Errorf("--activation is %q, want relu, tanh, sigmoid or softplus", f.activation)
	}
	race = compare.On(data).Optimizers(rivals...).Activation(activations[i]).Seeds(f.seeds)
	if slices.Equal(f.hidden, []int{0}) {
		race = race.Hidden()
	} else if f.hidden != nil {
		race = race.Hidden(f.hidden...)
	}
	if cmd.Flags().Changed("epochs") {
		race = race.Epochs(f.epochs)
	}
	if cmd.Flags().Changed("batch") {
		race = race.Batch(f.batch)
	}
	return race, nil
}
