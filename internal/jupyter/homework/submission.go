package homework

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// maxNotebookMB is some twenty times a solved assignment with all its charts.
const maxNotebookMB = 100

// A Submission is what one student handed in for one assignment.
type Submission struct {
	student    string
	assignment *Assignment
	notebook   notebook // with no cells if it is missing or corrupt
	notes      []string
}

// A found file may be a submission.
type found struct {
	path       string // inside the folder of submissions
	student    string
	saved      string // its name as the student saved it, less .ipynb
	modified   time.Time
	notebook   notebook
	err        error
	assignment *Assignment
}

// Find reads the submissions under dir, and changes nothing there. It skips the
// folder out. Each student gets one for each wanted assignment or, with none
// wanted, for each that anybody handed in.
func Find(dir, out string, all, wanted []Assignment) ([]Submission, error) {
	files, students, err := collect(dir, out, all)
	if err != nil {
		return nil, err
	}
	chosen := len(wanted) > 0
	for _, a := range all {
		if !chosen && slices.ContainsFunc(files, func(f found) bool { return f.is(a) }) {
			wanted = append(wanted, a)
		}
	}
	if len(wanted) == 0 || len(students) == 0 {
		return nil, fmt.Errorf("no notebook under %s belongs to an assignment (%s). Unpack any zip file first; for assignments of your own, add --source", dir, listNames(all))
	}
	byStudent := map[string][]found{}
	for _, f := range files {
		byStudent[f.student] = append(byStudent[f.student], f)
	}
	var submissions []Submission
	for _, student := range students {
		for i := range wanted {
			submissions = append(submissions, submissionOf(student, &wanted[i], byStudent[student]))
		}
	}
	return submissions, nil
}

func (f found) is(a Assignment) bool { return f.assignment != nil && f.assignment.Name == a.Name }

// collect reads each student's folder, and each notebook of a flat export.
func collect(dir, out string, all []Assignment) (files []found, students []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the submissions: %w", err)
	}
	if sameFile(dir, out) {
		return nil, nil, fmt.Errorf("--out is the folder of submissions, which grading never changes: choose another")
	}
	var owners []owner
	var owned [][]found
	for _, e := range entries {
		info, err := os.Stat(filepath.Join(dir, e.Name())) // a student's folder may be a link
		switch {
		case hidden(e.Name()) || sameFile(filepath.Join(dir, e.Name()), out):
		case err == nil && info.IsDir():
			owners, owned = append(owners, folderOwner(e.Name())), append(owned, readFolder(dir, e.Name(), all))
		case isNotebook(e.Name()):
			f := readFile(dir, e.Name(), all)
			var o owner
			o, f.saved = fileOwner(f.saved, f.assignment)
			owners, owned = append(owners, o), append(owned, []found{f})
		}
	}
	seen := map[string]bool{}
	for i, student := range tellApart(owners) {
		seen[student] = true
		for _, f := range owned[i] {
			f.student = student
			files = append(files, f)
		}
	}
	return files, slices.Sorted(maps.Keys(seen)), nil
}

func hidden(name string) bool     { return strings.HasPrefix(name, ".") || name == "__MACOSX" }
func isNotebook(name string) bool { return strings.Contains(strings.ToLower(name), extension) }

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func readFolder(dir, folder string, all []Assignment) (files []found) {
	_ = fs.WalkDir(os.DirFS(filepath.Join(dir, folder)), ".", func(name string, d fs.DirEntry, err error) error { // errors become notes
		switch {
		case err != nil:
			files = append(files, found{path: filepath.Join(folder, name), err: err})
		case name != "." && hidden(d.Name()) && d.IsDir():
			return fs.SkipDir
		case !hidden(d.Name()) && !d.IsDir() && isNotebook(d.Name()):
			files = append(files, readFile(dir, filepath.Join(folder, name), all))
		}
		return nil
	})
	return files
}

func readFile(dir, name string, all []Assignment) found {
	f := found{path: name, saved: strings.TrimSuffix(filepath.Base(name), extension)}
	info, err := os.Lstat(filepath.Join(dir, name))
	switch {
	case err != nil:
		f.err = err
	case !info.Mode().IsRegular(): // a link could point at another student's work
		f.err = fmt.Errorf("it is a link, or no ordinary file")
	case info.Size() > maxNotebookMB<<20:
		f.err = fmt.Errorf("it is larger than %d MB: clear its outputs", maxNotebookMB)
	default:
		var data []byte
		if data, f.err = os.ReadFile(filepath.Join(dir, name)); f.err == nil {
			f.notebook, f.err = parseNotebook(data)
		}
		f.modified = info.ModTime()
	}
	f.assignment = identify(f, all)
	return f
}

// identify finds a file's assignment by the cells that they share, and then by name.
func identify(f found, all []Assignment) (best *Assignment) {
	bestScore := 0
	for i, a := range all {
		score, marked := 0, 0
		for _, original := range a.cells {
			if original.gradeID() == "" {
				continue
			}
			marked++
			if slices.ContainsFunc(f.notebook.Cells, func(c cell) bool { return c.same(original) }) {
				score += 1000
			}
		}
		if score /= max(marked, 1); score < 400 { // assignments may share a cell or two
			score = 0
		}
		if strings.Contains(strings.ToLower(f.saved), strings.ToLower(a.Name)) {
			score += min(len(a.Name), 100)
		}
		if score > bestScore {
			best, bestScore = &all[i], score
		}
	}
	return best
}

// submissionOf picks among a student's files: a readable one, then the one with
// most answers filled in, then the rightly named, then the newest.
func submissionOf(student string, a *Assignment, files []found) Submission {
	s := Submission{student: student, assignment: a}
	candidates := slices.DeleteFunc(slices.Clone(files), func(f found) bool { return !f.is(*a) })
	if len(candidates) == 0 {
		s.notes = []string{"missing: no notebook for this assignment"}
		for _, f := range files {
			if f.assignment == nil && f.err != nil {
				s.notes = append(s.notes, fmt.Sprintf("%s is corrupt: %v", f.path, f.err))
			} else if f.assignment == nil && len(files) <= 3 {
				s.notes = append(s.notes, f.path+" is not this assignment")
			}
		}
		return s
	}
	count := func(b bool) int { return map[bool]int{true: 1}[b] }
	best := slices.MaxFunc(candidates, func(x, y found) int {
		return cmp.Or(count(x.err == nil)-count(y.err == nil), x.answers()-y.answers(),
			count(x.saved == a.Name)-count(y.saved == a.Name), x.modified.Compare(y.modified))
	})
	if s.notebook = best.notebook; best.err != nil {
		s.notes = append(s.notes, fmt.Sprintf("corrupt: %s cannot be read: %v", best.path, best.err))
	} else if best.saved != a.Name {
		s.notes = append(s.notes, "renamed: graded from "+best.path)
	}
	if len(candidates) > 1 {
		s.notes = append(s.notes, fmt.Sprintf("%d copies were handed in, and %s was taken", len(candidates), best.path))
	}
	return s
}

// answers counts the answer cells that no longer hold the handout's placeholder.
func (f found) answers() (n int) {
	for _, c := range f.notebook.Cells {
		if source := string(c.Source); c.isAnswer() && !strings.Contains(source, `panic("not answered yet")`) && source != "YOUR ANSWER HERE" {
			n++
		}
	}
	return n
}
