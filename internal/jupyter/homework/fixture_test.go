package homework

import (
	"context"
	"encoding/csv"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	source "github.com/optlab-go/optlab"
	"github.com/optlab-go/optlab/internal/browsertest"
	"github.com/optlab-go/optlab/internal/jupyter"
)

var all = flag.Bool("all", false, "also grade the six assignments, and every kind of bad submission")

func slow(t *testing.T) {
	t.Helper()
	if !*all {
		t.Skip("slow: add -all")
	}
}

var ready = sync.OnceValue(func() error { return jupyter.Ready(context.Background()) })

func install(t testing.TB) *jupyter.Install {
	t.Helper()
	if testing.Short() {
		t.Skip("runs nbgrader")
	}
	if err := ready(); err != nil {
		browsertest.Missing(t, "%v", err)
	}
	in, err := jupyter.Setup(t.Context(), jupyter.Options{Source: source.Tree, Grading: true})
	must(t, err)
	t.Cleanup(in.Close)
	return in
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func marked(kind, id string, points float64, answer bool, code string) cell {
	fields := map[string]any{"grade_id": id, "schema_version": 3, "grade": points > 0, "solution": answer, "locked": !answer, "task": false}
	if points > 0 {
		fields["points"] = points
	}
	return cell{ID: id, Type: kind, Source: text(code), Metadata: map[string]any{"nbgrader": fields}}
}

func plain(kind, code string) cell {
	return cell{Type: kind, Source: text(code), Metadata: map[string]any{}}
}

// quiz is an instructor's own assignment. It uses no optlab, so it links fast.
func quiz() notebook {
	return notebook{
		Metadata: map[string]any{"kernelspec": map[string]any{"name": "optlab", "language": "go", "display_name": "Go (optlab)"}},
		Cells: []cell{
			plain("markdown", "# Quiz\n\nWrite $2x$ and $x^2$."),
			marked("code", "twice-answer", 0, true, "func twice(x int) int {\n\t// BEGIN SOLUTION\n\treturn x + x\n\t// END SOLUTION\n}"),
			marked("code", "twice", 1, false, "%%\nif twice(2) != 4 { panic(\"wrong\") }\n// BEGIN HIDDEN TESTS\nif twice(617) != 1234 { panic(\"wrong\") }\n// END HIDDEN TESTS"),
			marked("code", "square-answer", 0, true, "func square(x int) int {\n\t// BEGIN SOLUTION\n\treturn x * x\n\t// END SOLUTION\n}"),
			marked("code", "square", 2, false, "%%\nif square(3) != 9 { panic(\"wrong\") }"),
			marked("markdown", "why", 4, true, "The model answer."),
		},
	}
}

// with returns the notebook with one cell's text changed.
func (nb notebook) with(id, code string) notebook {
	nb.Cells = slices.Clone(nb.Cells)
	nb.Cells[slices.IndexFunc(nb.Cells, func(c cell) bool { return c.gradeID() == id })].Source = text(code)
	return nb
}

func (nb notebook) without(id string) notebook {
	nb.Cells = slices.DeleteFunc(slices.Clone(nb.Cells), func(c cell) bool { return c.gradeID() == id })
	return nb
}

func (nb notebook) inserting(at int, c cell) notebook {
	nb.Cells = slices.Insert(slices.Clone(nb.Cells), at, c)
	return nb
}

// folder writes files into a new folder.
func folder(t testing.TB, files map[string][]byte) string {
	t.Helper()
	dir := t.TempDir()
	for name, data := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	return dir
}

func contents(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			data, _ := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(data)
		}
		return err
	}))
	return files
}

func assignmentsOf(t testing.TB, nb notebook) []Assignment {
	t.Helper()
	assignments, err := Read(folder(t, map[string][]byte{"quiz.ipynb": nb.encode()}))
	must(t, err)
	return assignments
}

// grade grades the files into out, and checks that they are left as they were.
func grade(t testing.TB, assignments []Assignment, files map[string][]byte, out string, opts Options) error {
	t.Helper()
	in, dir := install(t), folder(t, files)
	before := contents(t, dir)
	submissions, err := Find(dir, out, assignments, nil)
	must(t, err)
	book, err := Open(out)
	must(t, err)
	defer book.Close()
	err = book.Grade(t.Context(), in, submissions, opts)
	if !maps.Equal(before, contents(t, dir)) {
		t.Error("grading changed the submissions")
	}
	return err
}

// rowsOf reads grades.csv strictly, by "student/assignment".
func rowsOf(t testing.TB, out string) map[string][]string {
	t.Helper()
	f, err := os.Open(filepath.Join(out, "grades.csv"))
	must(t, err)
	defer f.Close()
	records, err := csv.NewReader(f).ReadAll()
	must(t, err)
	rows := map[string][]string{}
	for _, record := range records[1:] {
		rows[record[colStudent]+"/"+record[colAssignment]] = record
	}
	return rows
}
