package homework

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/optlab-go/optlab/internal/assets"
	"github.com/optlab-go/optlab/internal/atomicfile"
	"github.com/optlab-go/optlab/internal/jupyter"
)

// Options says how submissions are run.
type Options struct {
	Timeout time.Duration // for each cell
	Jobs    int           // submissions at once; 0 means one for each core
}

// A Gradebook is the folder that receives grades.csv and the feedback pages.
// Each result is saved as it comes, so stopping half-way loses nothing.
type Gradebook struct {
	dir  string
	lock *flock.Flock

	mu       sync.Mutex
	class    []string
	finished int
	ungraded int
}

// Open creates the folder, sees that its sheet can be read and written, and
// keeps other graders out until Close.
func Open(dir string) (*Gradebook, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, withRemedy(err)
	}
	b := &Gradebook{dir: dir, lock: flock.New(dir, flock.SetFlag(os.O_RDONLY))}
	if held, err := b.lock.TryLock(); err == nil && !held { // a file system without locks goes unguarded
		return nil, fmt.Errorf("another optlab is grading into %s: wait for it, or choose another --out", dir)
	}
	if err := b.edit(func(*sheet) {}); err != nil {
		b.Close()
		return nil, withRemedy(err)
	}
	return b, nil
}

// Close lets other graders in.
func (b *Gradebook) Close() { b.lock.Close() }

// Sheet is the path of grades.csv.
func (b *Gradebook) Sheet() string { return filepath.Join(b.dir, "grades.csv") }

// Feedback is the folder of feedback pages.
func (b *Gradebook) Feedback() string { return filepath.Join(b.dir, "feedback") }

// edit reads the sheet afresh, since a person may be marking meanwhile.
func (b *Gradebook) edit(change func(*sheet)) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	s, err := readSheet(b.Sheet())
	if err != nil {
		return err
	}
	change(s)
	return s.write(b.Sheet())
}

// Grade runs the submissions, several at once. First it runs each solved
// notebook: if that fails, the fault is not the students'.
func (b *Gradebook) Grade(ctx context.Context, in *jupyter.Install, submissions []Submission, opts Options) error {
	var assignments []*Assignment
	for _, s := range submissions {
		if b.class = append(b.class, s.student); len(s.notebook.Cells) > 0 && !slices.Contains(assignments, s.assignment) {
			assignments = append(assignments, s.assignment)
		}
	}
	b.class = slices.Compact(b.class)
	workers := make([]*worker, min(cmp.Or(opts.Jobs, runtime.GOMAXPROCS(0)), len(submissions)))
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	for i := range workers {
		workers[i] = &worker{in: in}
		defer workers[i].stop()
		if err := workers[i].start(ctx); err != nil {
			return withRemedy(err)
		}
	}

	in.Progress.Printf("Checking that the solutions get full marks ...")
	err := share(ctx, cancel, workers, assignments, func(w *worker, a *Assignment) error { return trySolution(ctx, w, a, opts) })
	if err == nil {
		err = share(ctx, cancel, workers, submissions, func(w *worker, s Submission) error {
			summary, err := b.gradeOne(ctx, w, s, opts)
			if err == nil {
				b.mu.Lock()
				defer b.mu.Unlock()
				b.finished++
				in.Progress.Printf("[%*d/%d] %-24q %s  %s", len(strconv.Itoa(len(submissions))), b.finished, len(submissions), s.student, s.assignment.Name, summary)
			}
			return err
		})
	}
	switch {
	case err != nil:
		return fmt.Errorf("%w\n%d of %d submissions were graded, and %s keeps every mark", withRemedy(err), b.finished, len(submissions), b.Sheet())
	case b.ungraded > 0:
		return fmt.Errorf("%d of %d submissions could not be graded: see the notes in %s", b.ungraded, len(submissions), b.Sheet())
	}
	return nil
}

// share gives each job to the next free worker. It returns the first error, which also cancels the rest.
func share[T any](ctx context.Context, cancel context.CancelCauseFunc, workers []*worker, jobs []T, do func(*worker, T) error) error {
	queue := make(chan T, len(jobs))
	for _, job := range jobs {
		queue <- job
	}
	close(queue)
	var running sync.WaitGroup
	for _, w := range workers {
		running.Go(func() {
			for job := range queue {
				if ctx.Err() != nil {
					return
				}
				if err := do(w, job); err != nil {
					cancel(err)
				}
			}
		})
	}
	running.Wait()
	return context.Cause(ctx)
}

func trySolution(ctx context.Context, w *worker, a *Assignment, opts Options) error {
	result, err := w.grade(ctx, Submission{assignment: a, notebook: notebook{Cells: a.cells}}, "", opts.Timeout.Seconds())
	if err == nil && result.Score < a.Max-1e-9 {
		err = fmt.Errorf("the solved notebook %s gets only %s of %s points, so no student was graded. Repair it, or raise --timeout:\n%s",
			a.Name, points(result.Score), points(a.Max), jupyter.Tail(strings.Join(result.Failures, "\n")))
	}
	return err
}

func points(x float64) string { return strconv.FormatFloat(x, 'g', 10, 64) }

// gradeOne saves a submission's page and row, and sums them up in a line.
func (b *Gradebook) gradeOne(ctx context.Context, w *worker, s Submission, opts Options) (summary string, err error) {
	a := s.assignment
	before, err := readSheet(b.Sheet())
	if err != nil {
		return "", err
	}
	manualScore := before.row(s.student, a.Name, b.class)[colManual]

	result := reply{Notes: s.notes}
	if len(s.notebook.Cells) > 0 {
		result, err = w.grade(ctx, s, manualScore, opts.Timeout.Seconds())
	}
	score, crashed := points(result.Score), errors.Is(err, errCrashed)
	if ctx.Err() != nil || err != nil && !crashed {
		return "", cmp.Or(ctx.Err(), err)
	}
	if crashed {
		score, result.Notes = "", append(s.notes, "not graded: "+strings.Join(strings.Fields(err.Error()), " "))
	}
	if err := b.writePage(w.in, s, result); err != nil {
		return "", err
	}
	note := strings.Join(result.Notes, "; ")
	return fmt.Sprintf("%s/%s  %.100s", cmp.Or(score, "?"), points(a.Max), strings.Trim(strconv.Quote(note), `"`)), b.edit(func(sheet *sheet) {
		row := sheet.row(s.student, a.Name, b.class)
		copy(row, []string{asText(s.student), asText(a.Name), score, points(a.Max), row[colManual], points(a.ManualMax), asText(note)})
		if crashed {
			b.ungraded++
		}
	})
}

// mathJaxSlot is where feedback.html.j2 wants the script, if the page has formulas.
const mathJaxSlot = "/*MathJax*/"

func (b *Gradebook) writePage(in *jupyter.Install, s Submission, result reply) error {
	page := strings.Replace(result.Page, mathJaxSlot, string(in.Script(assets.MathJax)), 1)
	if page == "" {
		page = noticePage(s, result.Notes)
	}
	return atomicfile.Write(filepath.Join(b.Feedback(), s.student, s.assignment.Name+".html"), []byte(page))
}

// noticePage is the feedback for a notebook that did not run.
func noticePage(s Submission, notes []string) string {
	return fmt.Sprintf(`<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>%s</title>`+
		`<body style="font:16px/1.5 system-ui,sans-serif;max-width:50rem;margin:2rem auto"><h1>%[1]s</h1><p>%s</p><p>%s</p></html>`,
		html.EscapeString(s.assignment.Name), html.EscapeString(s.student), html.EscapeString(strings.Join(notes, "; ")))
}

// withRemedy says what to do about a failure of the disk.
func withRemedy(err error) error {
	switch {
	case strings.Contains(strings.ToLower(err.Error()), syscall.ENOSPC.Error()), errors.Is(err, syscall.EDQUOT): // from Python too
		return fmt.Errorf("%w\nThe disk is full. Make room for --out and in %s (TMPDIR moves it), and run the command again", err, os.TempDir())
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS), errors.Is(err, syscall.ENOTDIR):
		return fmt.Errorf("%w\nMake that folder writable, or choose another, and run the command again", err)
	}
	return err
}
