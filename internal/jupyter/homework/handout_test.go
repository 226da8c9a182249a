package homework

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	source "github.com/optlab-go/optlab"
)

func TestCommittedHandoutsAreCurrent(t *testing.T) {
	course, err := Course(source.Tree)
	must(t, err)
	files, err := Handouts(t.Context(), install(t), course)
	must(t, err)
	committed, _ := fs.Glob(source.Tree, "notebooks/homework/release/*")
	if len(committed) != len(files) {
		t.Errorf("%d handouts are committed, want %d", len(committed), len(files))
	}
	for _, a := range course {
		handout := files[a.Name+extension]
		if data, _ := fs.ReadFile(source.Tree, "notebooks/homework/release/"+a.Name+extension); string(data) != string(handout) {
			t.Errorf("%s is out of date: go run ./cmd/optlab homework handout --force --out notebooks/homework/release", a.Name)
		}
		nb, err := parseNotebook(handout)
		must(t, err)
		for i, c := range nb.Cells {
			if c.isAnswer() && (c.Source == a.cells[i].Source || c.Type == "markdown" && c.Source != "YOUR ANSWER HERE") {
				t.Errorf("%s gives away %s", a.Name, c.gradeID())
			}
		}
		if strings.Contains(string(handout), "SOLUTION") || strings.Contains(string(handout), "output_type") {
			t.Errorf("%s holds a solution or an output", a.Name)
		}
	}
}

func TestOwnHandout(t *testing.T) {
	in := install(t)
	ran := strings.ReplaceAll(string(quiz().encode()), `"outputs":[]`, `"outputs":[{"output_type":"stream","name":"stdout","text":"solved output"}]`)
	assignments, err := Read(folder(t, map[string][]byte{"week1/quiz.ipynb": []byte(ran), "week1/data/x.csv": []byte("1"), "week1/key.txt": nil}))
	must(t, err)
	files, err := Handouts(t.Context(), in, assignments)
	must(t, err)
	if len(files) != 2 || string(files[filepath.Join("data", "x.csv")]) != "1" || !strings.Contains(string(files["quiz.ipynb"]), "twice(2)") {
		t.Fatalf("got %q", files)
	}
	for _, secret := range []string{"x + x", "617", "model answer", "solved output"} {
		if strings.Contains(string(files["quiz.ipynb"]), secret) {
			t.Errorf("the handout holds %q", secret)
		}
	}

	_, err = Handouts(t.Context(), in, assignmentsOf(t, quiz().inserting(0, plain("code", "// BEGIN SOLUTION\n// END SOLUTION"))))
	if err == nil || !strings.Contains(err.Error(), "quiz: nbgrader: Solution region detected in a non-solution cell") {
		t.Errorf("a solution outside an answer cell gave %v", err)
	}
}

func TestHandoutsReplaceNobodysWork(t *testing.T) {
	handouts := map[string][]byte{"a.ipynb": []byte("new"), "b.ipynb": []byte("new")}
	for _, c := range []struct {
		there, want string
		force       bool
	}{{"new", "new", false}, {"mine", "mine", false}, {"mine", "new", true}, {"// BEGIN SOLUTION", "// BEGIN SOLUTION", true}} {
		dir := folder(t, map[string][]byte{"b.ipynb": []byte(c.there)})
		err := WriteHandouts(dir, handouts, c.force)
		if got := contents(t, dir); got["b.ipynb"] != c.want || (err == nil) != (c.want == "new") || (err == nil) != (len(got) == 2) {
			t.Errorf("%+v: got %q and %v", c, got, err)
		}
	}
}
