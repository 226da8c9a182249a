package homework

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A notebook is as much of the file as grading needs. Outputs are left behind.
type notebook struct {
	Cells    []cell
	Metadata map[string]any
}

type cell struct {
	ID       string `json:"id"`
	Type     string `json:"cell_type"`
	Source   text
	Metadata map[string]any
}

// text is held in a notebook as one string, or as a list of them.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) == nil {
		*t = text(strings.Join(lines, ""))
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

func parseNotebook(data []byte) (nb notebook, err error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(bytes.TrimSpace(data)) == 0 {
		return nb, errors.New("the file is empty")
	}
	if err := json.Unmarshal(data, &nb); err != nil {
		return notebook{}, fmt.Errorf("it is not a notebook's JSON (%w)", err)
	}
	if len(nb.Cells) == 0 {
		return nb, errors.New("it has no cells")
	}
	return nb, nil
}

// nbgrader returns a field of the cell's nbgrader metadata, or its zero value.
func nbgrader[T any](c cell, field string) T {
	fields, _ := c.Metadata["nbgrader"].(map[string]any)
	value, _ := fields[field].(T)
	return value
}

func (c cell) gradeID() string { return nbgrader[string](c, "grade_id") }
func (c cell) isAnswer() bool  { return nbgrader[bool](c, "solution") }
func (c cell) isGraded() bool  { return nbgrader[bool](c, "grade") }
func (c cell) isTask() bool    { return nbgrader[bool](c, "task") }
func (c cell) isLocked() bool {
	return !c.isAnswer() && (c.isGraded() || nbgrader[bool](c, "locked"))
}

// same reports whether c is a student's copy of a handout's cell. Editors lose
// metadata or renew ids, so either will do.
func (c cell) same(original cell) bool {
	if c.gradeID() != "" {
		return c.gradeID() == original.gradeID()
	}
	return c.ID != "" && c.ID == original.ID || !original.isAnswer() && c.Source != "" && c.Source == original.Source
}

var hiddenTests = regexp.MustCompile(`(?s)\n?[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*`)

// visible returns the part of a test that a handout has.
func (c cell) visible() string {
	return strings.TrimSpace(hiddenTests.ReplaceAllString(string(c.Source), ""))
}

// studentsKey marks, for runner.py, the cells whose text is the student's.
const studentsKey = "optlab_student"

// restore returns the handout with the student's answers in it, and the cells
// that they added in their places. So nothing else that they changed, deleted or
// moved can matter. It also lists the tests and answers that were tampered with.
func restore(handout, submitted notebook) (restored notebook, notes []string) {
	copies := make([]*cell, len(handout.Cells))
	added := make([][]cell, len(handout.Cells)+1) // before each of the handout's cells
	marked := map[string]bool{}
	for _, c := range submitted.Cells {
		marked[c.gradeID()] = c.gradeID() != ""
	}
	next := 0
	for _, c := range submitted.Cells {
		i := slices.IndexFunc(handout.Cells, func(original cell) bool {
			return c.same(original) && (c.gradeID() != "" || !marked[original.gradeID()])
		})
		switch {
		case i >= 0 && copies[i] == nil:
			copies[i], next = &c, i+1
		case i >= 0 && (!handout.Cells[i].isAnswer() || c.Source == handout.Cells[i].Source): // a second copy, with nothing new
		case c.Type == "code" || c.Type == "markdown":
			added[next] = append(added[next], cell{Type: c.Type}.writtenBy(c))
		}
	}

	restored.Metadata = handout.Metadata
	for i, original := range handout.Cells {
		switch theirs := copies[i]; {
		case theirs == nil && original.isAnswer():
			notes = append(notes, original.gradeID()+": the answer cell is missing")
			if original.Type == "code" {
				original = original.writtenBy(cell{}) // the answer may be in a cell of their own
			}
		case original.isLocked():
			if original.isGraded() && (theirs == nil || theirs.visible() != original.visible()) {
				notes = append(notes, original.gradeID()+": the test was edited or deleted, and has been put back")
			}
		case theirs != nil && (original.isAnswer() || theirs.Source != original.Source):
			original = original.writtenBy(*theirs)
		}
		restored.Cells = append(append(restored.Cells, added[i]...), original)
	}
	restored.Cells = append(restored.Cells, added[len(handout.Cells)]...)
	return restored, notes
}

// writtenBy returns c with the text of a student's cell.
func (c cell) writtenBy(theirs cell) cell {
	metadata := map[string]any{studentsKey: true}
	maps.Copy(metadata, c.Metadata)
	c.Source, c.Metadata = theirs.Source, metadata
	return c
}

// encode writes a valid notebook with no outputs.
func (nb notebook) encode() []byte {
	cells := make([]map[string]any, len(nb.Cells))
	for i, c := range nb.Cells {
		cells[i] = map[string]any{"id": fmt.Sprint("c", i), "cell_type": c.Type, "source": c.Source, "metadata": c.Metadata}
		if c.Type == "code" {
			cells[i]["outputs"], cells[i]["execution_count"] = []any{}, nil
		}
	}
	data, _ := json.Marshal(map[string]any{"nbformat": 4, "nbformat_minor": 5, "metadata": nb.Metadata, "cells": cells}) // it all came from JSON
	return data
}
