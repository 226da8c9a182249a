package homework

import (
	"slices"
	"testing"
)

func sources(nb notebook) (texts []text) {
	for _, c := range nb.Cells {
		texts = append(texts, c.Source)
	}
	return texts
}

func TestRestoreKeepsOnlyAnswersAndAddedCells(t *testing.T) {
	handout := quiz().with("twice-answer", "stub")
	answered := handout.with("twice-answer", "mine")
	helper := plain("code", "func helper() {}")

	stripped := notebook{Cells: slices.Clone(answered.Cells)}
	for i := range stripped.Cells {
		stripped.Cells[i].Metadata = nil
	}
	reversed := notebook{Cells: slices.Clone(answered.Cells)}
	slices.Reverse(reversed.Cells)

	for name, c := range map[string]struct {
		submitted, want notebook
		notes           int
	}{
		"as it should be":   {answered, answered, 0},
		"metadata lost":     {stripped, answered, 0},
		"cells moved":       {reversed, answered, 0},
		"test edited":       {answered.with("twice", "%%"), answered, 1},
		"test deleted":      {answered.without("square"), answered, 1},
		"test copied":       {answered.inserting(5, marked("code", "square", 99, false, "%%")), answered, 0},
		"helper added":      {answered.inserting(1, helper), answered.inserting(1, helper), 0},
		"stub left as copy": {answered.inserting(2, handout.Cells[1]), answered, 0},
		"answer retyped":    {answered.without("twice-answer").inserting(1, helper), handout.with("twice-answer", "").inserting(1, helper), 1},
	} {
		got, notes := restore(handout, c.submitted)
		if !slices.Equal(sources(got), sources(c.want)) || len(notes) != c.notes {
			t.Errorf("%s: got %q with the notes %q", name, sources(got), notes)
		}
	}
}

func FuzzNotebook(f *testing.F) {
	for _, seed := range []string{string(quiz().encode()), "", "null", `{"cells":[null]}`, `{"cells":[{"cell_type":"code","metadata":{"nbgrader":3},"source":["a"]}]}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		nb, err := parseNotebook(data)
		if err != nil {
			return
		}
		restored, _ := restore(quiz(), nb)
		again, err := parseNotebook(restored.encode())
		must(t, err)
		if tests := slices.DeleteFunc(again.Cells, func(c cell) bool { return !c.isLocked() }); len(tests) != 2 || tests[0].Source != quiz().Cells[2].Source {
			t.Errorf("the tests became %v", tests)
		}
	})
}
