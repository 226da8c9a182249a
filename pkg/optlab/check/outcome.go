package check

import (
	"fmt"
	"html"
	"os"
	"strings"

	"github.com/optlab-go/optlab/internal/display"
)

// An Outcome is what a check found. The zero Outcome has not passed.
type Outcome struct {
	standing standing
	title    string      // what was checked
	detail   string      // what was tried, or the first difference
	mistakes []mistake   // the known mistakes that the answer behaves like
	numbers  *comparison // yours beside the expected, if the miss has any
}

type standing int

const (
	wrong standing = iota
	right
	unanswered
	broken // it gave no numbers to compare
)

// A mistake says what went wrong, and never how to put it right.
type mistake string

func pass(format string, args ...any) Outcome {
	return Outcome{standing: right, detail: fmt.Sprintf(format, args...)}
}

func miss(format string, args ...any) Outcome {
	return Outcome{standing: wrong, detail: fmt.Sprintf(format, args...)}
}

func (o Outcome) naming(mistakes ...mistake) Outcome {
	o.mistakes = mistakes
	return o
}

// Passed reports whether the answer is right.
func (o Outcome) Passed() bool { return o.standing == right }

// And passes if both do. Otherwise it is the first miss.
func (o Outcome) And(next Outcome) Outcome {
	if !o.Passed() {
		return o
	}
	if next.Passed() && next.detail != o.detail {
		next.detail = o.detail + " " + next.detail
	}
	return next
}

// Show displays the outcome as a card, or prints it outside a notebook. After a
// miss it ends the program with status 1, which fails this cell and no other.
func (o Outcome) Show() {
	o.Explain()
	if !o.Passed() {
		os.Exit(1) // a panic would bury the card under a stack trace
	}
}

// Explain is [Outcome.Show] for a miss that is meant: the cell goes on.
func (o Outcome) Explain() {
	if !display.InNotebook() {
		fmt.Println(o)
		return
	}
	display.Send(display.Bundle{"text/plain": o.String(), "text/html": o.html()})
}

func (o Outcome) headline() (words, colour string) {
	switch o.standing {
	case right:
		return "Passed", "#1b7f4b"
	case unanswered:
		return "Not answered yet", "#6b7280"
	case broken:
		return "Did not finish", "#d32f2f"
	}
	return "Not right yet", "#d32f2f"
}

func (o Outcome) String() string {
	words, _ := o.headline()
	lines := []string{strings.TrimSuffix(words+": "+o.title, ": ")}
	for _, m := range o.mistakes {
		lines = append(lines, "It looks like this mistake: "+string(m))
	}
	lines = append(lines, o.detail)
	for _, row := range o.numbers.table() {
		lines = append(lines, fmt.Sprintf("%12s %16s %16s", row[0], row[1], row[2]))
	}
	return strings.Join(lines, "\n  ")
}

// html uses inline styles and an img alone, since an untrusted notebook drops
// style sheets and inline SVG.
func (o Outcome) html() string {
	var out strings.Builder
	words, colour := o.headline()
	fmt.Fprintf(&out, `<div class="optlab-check tex2jax_ignore mathjax_ignore" style="border:1px solid %[1]s;border-left:6px solid %[1]s;`+
		`border-radius:6px;padding:10px 14px;margin:8px 0;max-width:720px;line-height:1.45">`+
		`<div><b style="background-color:%[1]s;color:#fff;border-radius:4px;padding:2px 8px;margin-right:8px;white-space:nowrap">%s</b> <b>%s</b></div>`,
		colour, words, html.EscapeString(o.title))
	for _, m := range o.mistakes {
		fmt.Fprintf(&out, `<div style="margin-top:6px"><b>It looks like this mistake:</b> %s</div>`, html.EscapeString(string(m)))
	}
	fmt.Fprintf(&out, `<div style="margin-top:6px">%s</div>%s</div>`, html.EscapeString(o.detail), o.numbers.html())
	return out.String()
}
