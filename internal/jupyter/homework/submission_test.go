package homework

import (
	"strings"
	"testing"
)

func TestFindReadsFoldersAndExports(t *testing.T) {
	solved := quiz().encode()
	blank := quiz().with("twice-answer", `panic("not answered yet")`).encode()
	dir := folder(t, map[string][]byte{
		"ada/quiz.ipynb": solved,
		"ada/.ipynb_checkpoints/quiz-checkpoint.ipynb":     blank,
		"nested/work/homework/quiz.ipynb":                  solved,
		"renamer/Untitled.ipynb":                           solved,
		"windows/quiz.ipynb.txt":                           append([]byte("\ufeff"), solved...),
		"twice/quiz.ipynb":                                 blank,
		"twice/quiz (1).ipynb":                             solved,
		"cut/quiz.ipynb":                                   solved[:100],
		"absent/notes.txt":                                 nil,
		"__MACOSX/ada/._quiz.ipynb":                        nil,
		"out/feedback/x":                                   nil,
		"flat_quiz.ipynb":                                  solved,
		"Quiz - Zoë O'Neil.ipynb":                          solved,
		"bare.ipynb":                                       solved,
		"garbage.ipynb":                                    []byte("PK"),
		"lovelaceada_LATE_4021_77310_quiz.ipynb":           solved,
		"liwei_1_10_quiz.ipynb":                            solved,
		"liwei_2_11_quiz-1.ipynb":                          solved,
		"Mo Odle_512_assignsubmission_file_quiz.ipynb":     solved,
		"Mo Folder_9_assignsubmission_file/quiz.ipynb":     solved,
		"HW_bb7_attempt_2026-10-01-09-30-00_quiz.ipynb":    solved,
		"12-34 - Di Two - Oct 1, 2026 930 AM - quiz.ipynb": solved,
	})
	want := map[string]string{ // how each note starts
		"ada": "", "nested": "", "renamer": "renamed", "windows": "renamed", "twice": "renamed: graded from twice/quiz (1).ipynb; 2 copies",
		"cut": "corrupt", "absent": "missing", "flat": "", "Zoë O'Neil": "", "bare": "renamed",
		"garbage":     "missing: no notebook for this assignment; garbage.ipynb is corrupt",
		"lovelaceada": "", "liwei_1": "", "liwei_2": "renamed", "Mo Odle": "", "Mo Folder": "", "bb7": "", "Di Two": "",
	}
	submissions, err := Find(dir, dir+"/out", assignmentsOf(t, quiz()), nil)
	must(t, err)
	for _, s := range submissions {
		start, known := want[s.student]
		note := strings.Join(s.notes, "; ")
		runs := !strings.HasPrefix(start, "corrupt") && !strings.HasPrefix(start, "missing")
		if !known || !strings.HasPrefix(note, start) || start == "" && note != "" || runs != (len(s.notebook.Cells) > 0) {
			t.Errorf("%q has the note %q and %d cells", s.student, note, len(s.notebook.Cells))
		}
	}
	if len(submissions) != len(want) {
		t.Errorf("%d submissions, want %d", len(submissions), len(want))
	}
}

func TestFindRefuses(t *testing.T) {
	assignments, dir := assignmentsOf(t, quiz()), folder(t, map[string][]byte{"all.zip": nil})
	for words, paths := range map[string][2]string{"Unpack": {dir, ""}, "never changes": {dir, dir}, "cannot read": {dir + "/none", ""}} {
		if _, err := Find(paths[0], paths[1], assignments, nil); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}
