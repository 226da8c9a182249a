package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optlab-go/optlab/pkg/optlab"
	_ "github.com/optlab-go/optlab/pkg/optlab/download"
	_ "github.com/optlab-go/optlab/pkg/optlab/xlsx"
)

var builtInData = map[string]func() optlab.Data{
	"digits": optlab.Digits, "iris": optlab.Iris, "wine": optlab.Wine, "breast-cancer": optlab.BreastCancer, "penguins": optlab.Penguins,
	"fashion-mnist": func() optlab.Data { return optlab.FashionMNIST() },
}

func builtInNames() string { return strings.Join(slices.Sorted(maps.Keys(builtInData)), ", ") }

// dataFlags say how to read a file. The data and compare commands share them.
type dataFlags struct {
	format                   optlab.Format
	target, task             string
	ignore, keep, categories []string
	json                     bool
}

func init() { root.AddCommand(dataCommand()) }

func dataCommand() *cobra.Command {
	var f dataFlags
	cmd := &cobra.Command{
		Use:   "data FILE",
		Short: "Say how a data file is read",
		Long: `Say how a data file is read: its rows, target and features, and whatever was
guessed, dropped or filled. FILE is delimited text, xlsx, LIBSVM, IDX or .npy,
gzipped or not, or a built-in set: ` + builtInNames() + `.

A column COL is a name, in any letter case, or a number from 1.`,
		Example: `  optlab data houses.csv --target price
  optlab data survey.csv --encoding windows-1252 --missing=-999 --json`,
		Args: oneDataSet,
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := f.data(args[0])
			if err != nil {
				return err
			}
			about, err := interruptibly(cmd.Context(), data.Describe)
			if err != nil {
				return err
			}
			return f.print(cmd, about)
		},
	}
	f.addTo(cmd)
	return cmd
}

func oneDataSet(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("give one file or built-in set (%s), not %d; see `%s --help`", builtInNames(), len(args), cmd.CommandPath())
	}
	return nil
}

func (f *dataFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.json, "json", false, "print JSON")
	flags.StringVar(&f.target, "target", "", "the column `COL` to predict (default: one named target, label or class, or the last)")
	flags.StringVar(&f.task, "task", "", "regression or classification (default: guessed from the target)")
	flags.StringArrayVar(&f.ignore, "ignore", nil, "leave out `COL`; repeat for more")
	flags.StringArrayVar(&f.keep, "keep", nil, "use `COL` though it looks like row numbers, identifiers or dates; repeat for more")
	flags.StringArrayVar(&f.categories, "categories", nil, "read `COL` as categories; repeat for more")
	flags.StringArrayVar(&f.format.Missing, "missing", nil, "another `WORD` that means no value; repeat for more")
	flags.StringVar(&f.format.Separator, "separator", "", "one character, tab or space (default: guessed)")
	flags.StringVar(&f.format.Decimal, "decimal", "", `the decimal mark, "." or "," (default: guessed)`)
	flags.StringVar(&f.format.Encoding, "encoding", "", "the text's encoding, such as windows-1252 (default: UTF-8)")
	flags.StringVar(&f.format.Header, "header", "", "yes or no: whether the first line read names the columns (default: guessed)")
	flags.IntVar(&f.format.Skip, "skip", 0, "skip the first `N` lines")
	flags.StringVar(&f.format.Sheet, "sheet", "", "the sheet of a workbook (default: the first with a table)")
	flags.StringVar(&f.format.TargetFile, "target-file", "", "a `FILE` of one column that holds the targets")
}

// data describes the file at name or, if there is none, the built-in set.
func (f *dataFlags) data(name string) (optlab.Data, error) {
	data := optlab.FromFile(name)
	builtIn, known := builtInData[strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(name))]
	switch info, err := os.Stat(name); {
	case known && (err != nil || info.IsDir()):
		data = builtIn()
	case os.IsNotExist(err):
		return data, fmt.Errorf("there is no file %q, and the built-in sets are %s", name, builtInNames())
	}
	if fmt.Sprint(f.format) != fmt.Sprint(optlab.Format{}) {
		data = data.Format(f.format)
	}
	if f.target != "" {
		data = data.Target(f.target)
	}
	if f.ignore != nil || f.keep != nil || f.categories != nil {
		data = data.Ignore(f.ignore...).Keep(f.keep...).Categories(f.categories...)
	}
	switch f.task {
	case "":
		return data, nil
	case "regression":
		return data.Regression(), nil
	case "classification":
		return data.Classes(), nil
	}
	return data, fmt.Errorf("--task is %q, want regression or classification", f.task)
}

func (f *dataFlags) print(cmd *cobra.Command, v fmt.Stringer) error {
	if !f.json {
		_, err := fmt.Fprint(cmd.OutOrStdout(), v)
		return err
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}

// interruptibly lets Ctrl-C end work that takes no context, such as reading a
// large file. It takes the library's prefix off an error, as main adds its own.
func interruptibly[T any](ctx context.Context, work func() (T, error)) (none T, err error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case err := <-done:
		if err != nil {
			return none, errors.New(strings.TrimPrefix(strings.TrimPrefix(err.Error(), "optlab: "), "compare: "))
		}
		return result, nil
	}
}
