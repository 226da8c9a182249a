package jupyter

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestCopyNotebooks(t *testing.T) {
	notebook := func(source, output string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(`{"cells": [{"source": ["` + source + `"], "outputs": ["` + output + `"]}]}`)}
	}
	tree := fstest.MapFS{
		"notebooks/a.ipynb":                  notebook("a", ""),
		"notebooks/b.ipynb":                  notebook("b", ""),
		"notebooks/homework/release/h.ipynb": notebook("unsolved", ""),
		"notebooks/homework/source/h.ipynb":  notebook("solved", ""),
		"notebooks/homework/source/s.ipynb":  notebook("solved", ""),
	}
	dir := filepath.Join(t.TempDir(), "work")
	step := func(what string, wantAdded, wantOutdated []string) {
		t.Helper()
		added, outdated, err := CopyNotebooks(tree, dir)
		if err != nil || !slices.Equal(added, wantAdded) || !slices.Equal(outdated, wantOutdated) {
			t.Fatalf("%s: added %q, outdated %q, error %v", what, added, outdated, err)
		}
	}
	step("first start", []string{"a.ipynb", "b.ipynb", "homework/h.ipynb"}, nil)
	if got, _ := os.ReadFile(filepath.Join(dir, "homework", "h.ipynb")); string(got) != string(notebook("unsolved", "").Data) {
		t.Errorf("the student got %s", got)
	}

	mine := filepath.Join(dir, "a.ipynb")
	must(t, os.WriteFile(mine, []byte("my work"), 0o644))
	step("after an edit", nil, nil)

	tree["notebooks/a.ipynb"], tree["notebooks/b.ipynb"] = notebook("a, better", ""), notebook("b", "a new picture")
	tree["notebooks/c.ipynb"] = notebook("c", "")
	step("after an upgrade", []string{"c.ipynb"}, []string{"a.ipynb"})
	if got, _ := os.ReadFile(mine); string(got) != "my work" {
		t.Errorf("the student's notebook became %s", got)
	}

	must(t, os.Rename(mine, filepath.Join(dir, "old.ipynb")))
	step("after renaming", []string{"a.ipynb"}, nil)
	must(t, os.WriteFile(filepath.Join(dir, versionsFile), []byte("null"), 0o644), os.Remove(mine))
	step("with a damaged record", []string{"a.ipynb"}, nil)
}
