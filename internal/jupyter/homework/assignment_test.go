package homework

import (
	"strings"
	"testing"

	source "github.com/optlab-go/optlab"
)

func TestCourseAssignmentsAreToldApartByTheirCells(t *testing.T) {
	course, err := Course(source.Tree)
	must(t, err)
	if len(course) != 6 {
		t.Fatalf("there are %d assignments", len(course))
	}
	for i, a := range course {
		misnamed := found{saved: course[(i+1)%6].Name, notebook: notebook{Cells: a.cells}}
		if got := identify(misnamed, course); got != &course[i] || a.Max == 0 || a.ManualMax == 0 {
			t.Errorf("%s, with %v and %v points, was taken for %s", a.Name, a.Max, a.ManualMax, got.Name)
		}
	}
	if chosen, err := Choose(course, []string{"hw3", "hw3-momentum.ipynb"}); err != nil || listNames(chosen) != "hw3-momentum" {
		t.Errorf("got %s, %v", listNames(chosen), err)
	}
	if _, err := Choose(course, []string{"hw"}); err == nil {
		t.Error("hw names one assignment")
	}
}

func TestBadSourcesAreRefused(t *testing.T) {
	for words, files := range map[string]map[string][]byte{
		"no notebook":       {"notes.txt": nil},
		"Restore it":        {"quiz.ipynb": []byte("{")},
		"worth any points":  {"quiz.ipynb": notebook{Cells: []cell{plain("code", "")}}.encode()},
		"is named quiz too": {"a/quiz.ipynb": quiz().encode(), "b/quiz.ipynb": quiz().encode()},
	} {
		if _, err := Read(folder(t, files)); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}
