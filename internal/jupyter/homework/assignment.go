// Package homework makes handouts from solved notebooks, and grades what
// students hand in. nbgrader does both, in Python workers whose code is in py.
package homework

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const extension = ".ipynb"

// An Assignment is a solved notebook in nbgrader's format.
type Assignment struct {
	Name      string  // the file's name, less .ipynb
	Max       float64 // the points that tests give
	ManualMax float64 // the points that a person gives

	solved []byte
	cells  []cell
	data   fs.FS // the folder named data beside the notebook, or nil
}

// Course returns the course's assignments from optlab's source tree.
func Course(source fs.FS) ([]Assignment, error) {
	const dir = "notebooks/homework/source"
	sub, err := fs.Sub(source, dir)
	if err != nil {
		return nil, err
	}
	return load(sub, dir, notebooksIn(sub))
}

// Read returns an instructor's assignments: one notebook, or those in a folder
// and in the folders directly inside it.
func Read(source string) ([]Assignment, error) {
	info, err := os.Stat(source)
	if err != nil {
		return nil, fmt.Errorf("cannot read the assignments: %w", err)
	}
	if !info.IsDir() {
		return load(os.DirFS(filepath.Dir(source)), filepath.Dir(source), []string{filepath.Base(source)})
	}
	return load(os.DirFS(source), source, notebooksIn(os.DirFS(source)))
}

func notebooksIn(dir fs.FS) []string {
	top, _ := fs.Glob(dir, "[^.]*"+extension) // the patterns are well-formed
	inner, _ := fs.Glob(dir, "[^.]*/[^.]*"+extension)
	return append(top, inner...)
}

func load(dir fs.FS, label string, files []string) (all []Assignment, err error) {
	if len(files) == 0 {
		return nil, fmt.Errorf("there is no notebook in %s", label)
	}
	for _, file := range files {
		a, err := loadOne(dir, file)
		if err == nil && slices.ContainsFunc(all, func(b Assignment) bool { return strings.EqualFold(a.Name, b.Name) }) {
			err = fmt.Errorf("another assignment is named %s too: rename one", a.Name)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Join(label, file), err)
		}
		all = append(all, a)
	}
	return all, nil
}

func loadOne(dir fs.FS, file string) (a Assignment, err error) {
	a.Name = strings.TrimSuffix(path.Base(file), extension)
	if a.solved, err = fs.ReadFile(dir, file); err != nil {
		return a, err
	}
	nb, err := parseNotebook(a.solved)
	if err != nil {
		return a, fmt.Errorf("%w. Restore it from a copy; JupyterLab keeps one in .ipynb_checkpoints", err)
	}
	a.cells = nb.Cells
	for _, c := range a.cells {
		switch points := nbgrader[float64](c, "points"); {
		case c.isTask() || c.isGraded() && c.isAnswer():
			a.ManualMax += points
		case c.isGraded():
			a.Max += points
		}
	}
	if a.Max+a.ManualMax == 0 {
		return a, fmt.Errorf("no cell is worth any points: mark the answers and tests as docs/homework.md shows, or move the notebook elsewhere")
	}
	data := path.Join(path.Dir(file), "data")
	if info, missing := fs.Stat(dir, data); missing == nil && info.IsDir() {
		a.data, err = fs.Sub(dir, data)
	}
	return a, err
}

// Choose returns the assignments with these names. The start of a name will
// do, as "hw3" for hw3-momentum.
func Choose(all []Assignment, names []string) (chosen []Assignment, err error) {
	for _, name := range names {
		name = strings.TrimSuffix(name, extension)
		matches := slices.DeleteFunc(slices.Clone(all), func(a Assignment) bool { return !strings.HasPrefix(a.Name, name) })
		if i := slices.IndexFunc(matches, func(a Assignment) bool { return a.Name == name }); i >= 0 {
			matches = matches[i : i+1]
		}
		if len(matches) != 1 {
			return nil, fmt.Errorf("%q does not name one assignment; they are %s", name, listNames(all))
		}
		if !slices.ContainsFunc(chosen, func(a Assignment) bool { return a.Name == matches[0].Name }) {
			chosen = append(chosen, matches[0])
		}
	}
	return chosen, nil
}

func listNames(all []Assignment) string {
	names := make([]string, len(all))
	for i, a := range all {
		names[i] = a.Name
	}
	return strings.Join(names, ", ")
}
