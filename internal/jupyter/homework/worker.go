package homework

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/optlab-go/optlab/internal/jupyter"
)

//go:embed py/*.py py/*.j2
var python embed.FS

// A worker is one Python process with an nbgrader course of its own, in a
// temporary folder. It serves many requests, as nbgrader takes seconds to load.
// nbgrader never sees a real name, which it would read as a pattern.
type worker struct {
	in *jupyter.Install

	dir      string
	cmd      *exec.Cmd // nil until it is needed
	requests io.WriteCloser
	replies  *json.Decoder
	log      bytes.Buffer
	released map[string]release // by the assignment's name
}

// A release is an assignment that is in the worker's gradebook.
type release struct {
	id      string
	handout []byte
}

// A request is for worker.py. Without a submission it asks for the handout.
type request struct {
	Assignment string
	Submission string
	Seconds    float64 // for each cell
	Page       page
}

// A page is what feedback shows besides the notebook.
type page struct {
	Student, Assignment, ManualScore string
	Notes                            []string
}

type reply struct {
	Error    string
	Handout  string
	Score    float64
	Notes    []string
	Failures []string // what each failed cell said
	Page     string
}

func (w *worker) start(ctx context.Context) (err error) {
	if w.dir, err = os.MkdirTemp("", "optlab-homework"); err != nil {
		return err
	}
	code, _ := fs.Sub(python, "py") // the name is valid
	if err := os.CopyFS(w.dir, code); err != nil {
		return err
	}
	cmd := w.in.Headless(ctx, filepath.Join(w.dir, "worker.py"))
	cmd.Dir, cmd.Stderr = w.dir, &w.log
	if w.requests, err = cmd.StdinPipe(); err != nil {
		return err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	w.cmd, w.replies, w.released = cmd, json.NewDecoder(replies), map[string]release{}
	return nil
}

// stop ends the process and removes its folder. The next request starts another.
func (w *worker) stop() {
	if w.cmd != nil {
		w.requests.Close()
		_ = w.cmd.Wait() // a failure has been reported by ask
	}
	if w.dir != "" {
		os.RemoveAll(w.dir)
	}
	w.cmd, w.dir = nil, ""
}

// errCrashed is the death of a worker, which a submission can cause.
var errCrashed = errors.New("nbgrader stopped")

func (w *worker) ask(r request) (answer reply, err error) {
	if err = json.NewEncoder(w.requests).Encode(r); err == nil {
		err = w.replies.Decode(&answer)
	}
	if err != nil {
		w.stop()
		defer w.log.Reset()
		return answer, fmt.Errorf("%w\n%s", errCrashed, jupyter.Tail(w.log.String()))
	}
	if answer.Error != "" {
		return answer, errors.New(answer.Error)
	}
	return answer, nil
}

// release has nbgrader generate the assignment, once.
func (w *worker) release(ctx context.Context, a *Assignment) (release, error) {
	if w.cmd == nil {
		if err := w.start(ctx); err != nil {
			return release{}, err
		}
	}
	if r, done := w.released[a.Name]; done {
		return r, nil
	}
	dir, id, err := w.place("source", "a")
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "notebook"+extension), a.solved, 0o600)
	}
	if err == nil && a.data != nil {
		err = os.CopyFS(filepath.Join(dir, "data"), a.data)
	}
	if err != nil {
		return release{}, err
	}
	answer, err := w.ask(request{Assignment: id})
	if err != nil {
		return release{}, fmt.Errorf("%s: %w", a.Name, err)
	}
	w.released[a.Name] = release{id, []byte(answer.Handout)}
	return w.released[a.Name], nil
}

// place makes a new folder in one of the course's.
func (w *worker) place(folder, prefix string) (dir, id string, err error) {
	parent := filepath.Join(w.dir, "course", folder)
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", "", err
	}
	dir, err = os.MkdirTemp(parent, prefix)
	return dir, filepath.Base(dir), err
}

// grade has nbgrader run and score a submission.
func (w *worker) grade(ctx context.Context, s Submission, manualScore string, seconds float64) (reply, error) {
	r, err := w.release(ctx, s.assignment)
	if err != nil {
		return reply{}, err
	}
	handout, err := parseNotebook(r.handout)
	if err != nil {
		return reply{}, err
	}
	restored, repairs := restore(handout, s.notebook)
	dir, id, err := w.place("submitted", "s")
	if err != nil {
		return reply{}, err
	}
	defer os.RemoveAll(dir)
	dir = filepath.Join(dir, r.id)
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "notebook"+extension), restored.encode(), 0o600)); err != nil {
		return reply{}, err
	}
	return w.ask(request{r.id, id, seconds, page{s.student, s.assignment.Name, manualScore, append(s.notes, repairs...)}})
}
