package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	source "github.com/optlab-go/optlab"
	"github.com/optlab-go/optlab/internal/jupyter"
	"github.com/optlab-go/optlab/internal/jupyter/homework"
)

type homeworkFlags struct {
	homework.Options
	out, source string
	names       []string
	force       bool
}

func init() {
	var f homeworkFlags
	handout := &cobra.Command{
		Use:   "handout --out DIR",
		Short: "Write the students' versions of the assignments",
		Long: `Write the students' versions of the assignments: no solutions, hidden tests or outputs.
If a file in DIR differs from its handout, nothing is written without --force.`,
		Example: "  optlab homework handout --out handouts\n  optlab homework handout --source my-assignments --out handouts",
		Args:    cobra.NoArgs,
		RunE:    f.handout,
	}
	handout.Flags().BoolVar(&f.force, "force", false, "replace files that differ from the handouts")

	grade := &cobra.Command{
		Use:   "grade DIR --out DIR",
		Short: "Grade submissions, and write grades.csv and feedback pages",
		Long: `Grade DIR/<student>/<assignment>.ipynb, or a flat folder as a course platform
exports it, and write grades.csv and a feedback page for each submission.
A person fills in manual_score, and grading again keeps it.

Grading runs the students' code with your rights. docs/homework.md shows how to
do it in a container with no network.`,
		Example: "  optlab homework grade submissions --out graded\n  optlab homework grade export --assignment hw3 --out graded",
		RunE:    f.grade,
	}
	grade.Flags().DurationVar(&f.Timeout, "timeout", 30*time.Second, "time limit for each cell")
	grade.Flags().IntVar(&f.Jobs, "jobs", 0, "grade `N` submissions at once (default: one for each core)")

	cmd := &cobra.Command{
		Use:   "homework",
		Short: "Hand out assignments and grade them, with nbgrader",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	flags := cmd.PersistentFlags()
	flags.StringVar(&f.out, "out", "", "the folder `DIR` to write to")
	flags.StringVar(&f.source, "source", "", "your own solved notebook, or a folder of them, at `PATH` (default: the course's six)")
	flags.StringSliceVar(&f.names, "assignment", nil, "only the assignment with this `NAME`, or start of a name")
	cmd.AddCommand(handout, grade)
	root.AddCommand(cmd)
}

// assignments returns all that there are, and those that --assignment names.
func (f *homeworkFlags) assignments() (all, chosen []homework.Assignment, err error) {
	switch {
	case f.out == "":
		return nil, nil, errors.New("say where the files go: --out DIR")
	case f.source == "":
		all, err = homework.Course(source.Tree)
	default:
		all, err = homework.Read(f.source)
	}
	if err == nil {
		chosen, err = homework.Choose(all, f.names)
	}
	return all, chosen, err
}

func setUpGrading(cmd *cobra.Command) (*jupyter.Install, error) {
	opts := installOptions(cmd)
	opts.Grading = true
	return jupyter.Setup(cmd.Context(), opts)
}

func (f *homeworkFlags) handout(cmd *cobra.Command, _ []string) error {
	all, chosen, err := f.assignments()
	if err != nil {
		return err
	}
	if chosen == nil {
		chosen = all
	}
	in, err := setUpGrading(cmd)
	if err != nil {
		return err
	}
	defer in.Close()
	var files map[string][]byte
	err = in.Progress.Step("Taking the solutions out", func() (err error) {
		files, err = homework.Handouts(cmd.Context(), in, chosen)
		return err
	})
	if err == nil {
		err = homework.WriteHandouts(f.out, files, f.force)
	}
	if err != nil {
		return err
	}
	for _, a := range chosen {
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s.ipynb (%g points from checks, %g from a person)\n", filepath.Join(f.out, a.Name), a.Max, a.ManualMax)
	}
	return nil
}

func (f *homeworkFlags) grade(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) != 1:
		return errors.New("name the one folder of submissions: optlab homework grade DIR --out DIR")
	case f.Timeout <= 0:
		return fmt.Errorf("--timeout is %v, want a positive time such as 30s", f.Timeout)
	case f.Jobs < 0:
		return fmt.Errorf("--jobs is %d, want 1 or more", f.Jobs)
	}
	all, chosen, err := f.assignments()
	if err != nil {
		return err
	}
	submissions, err := homework.Find(args[0], f.out, all, chosen)
	if err != nil {
		return err
	}
	book, err := homework.Open(f.out)
	if err != nil {
		return err
	}
	defer book.Close()
	in, err := setUpGrading(cmd)
	if err != nil {
		return err
	}
	defer in.Close()
	if err := book.Grade(cmd.Context(), in, submissions, f.Options); err != nil {
		if cmd.Context().Err() != nil {
			in.Progress.Printf("%s has the marks so far. Run the command again to finish.", book.Sheet())
		}
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s and the pages in %s\n", book.Sheet(), book.Feedback())
	return nil
}
