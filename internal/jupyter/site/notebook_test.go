package site

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReadRefusesWhatCannotRun(t *testing.T) {
	dir := t.TempDir()
	_, err := Read(dir)
	wantError(t, err, "no notebook in the folder")
	file := filepath.Join(dir, "a.ipynb")
	for content, want := range map[string]string{
		``:                            "a.ipynb is not a valid notebook",
		`{"cells": [{"source": "a"`:   "a.ipynb is not a valid notebook",
		`{"cells": [{"source": 1}]}`:  "a.ipynb is not a valid notebook",
		`{"name": "some other JSON"}`: "no list of cells",
		`{"cells": [], "metadata": {"kernelspec": {"language": "python"}}}`: "is a python notebook",
	} {
		must(t, os.WriteFile(file, []byte(content), 0o644))
		_, err := Read(dir)
		wantError(t, err, want)
	}
}

func TestRefreshSparesANotebookEditedMeanwhile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.ipynb")
	must(t, os.WriteFile(file, []byte(`{"cells": []}`), 0o644))
	notebooks, err := Read(file)
	must(t, err, os.WriteFile(file, []byte("edited"), 0o644))
	_, err = Refresh(Page{Notebook: notebooks[0], Saved: "stale"})
	wantError(t, err, "edited while it ran")
	if got := read(t, file); got != "edited" {
		t.Errorf("the notebook became %q", got)
	}
}
