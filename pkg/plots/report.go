package plots

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/optlab-go/optlab/internal/chart/web"
	"github.com/optlab-go/optlab/internal/display"
)

// A Part is a [Chart], a [Sheet] or a [Report].
type Part interface {
	render() (html, text string, err error)
}

// A Report is text, code, tables and charts, one below the other.
type Report struct {
	title string
	parts []Part
	err   error
}

// Page starts a report.
func Page(title string) Report { return Report{title: title} }

// Add appends charts, tables or other reports.
func (r Report) Add(parts ...Part) Report {
	if slices.Contains(parts, nil) {
		r.err = cmp.Or(r.err, errorf("Add: a part of the report %q is nil", r.title))
	}
	r.parts = slices.Concat(r.parts, parts)
	return r
}

// prose is plain text in one HTML element.
type prose struct{ tag, style, text string }

func (p prose) render() (html, text string, err error) {
	return fmt.Sprintf(`<%s style="%s">%s</%[1]s>`, p.tag, p.style, escape(p.text)), p.text + "\n", nil
}

// Heading appends a section's heading.
func (r Report) Heading(text string) Report {
	return r.Add(prose{"h2", "font-size:18px;font-weight:600;margin:26px 0 6px", text})
}

// Text appends a paragraph. It stays plain text: no markup in it is read.
func (r Report) Text(text string) Report {
	return r.Add(prose{"p", "max-width:720px;margin:6px 0", text})
}

// Code appends a block of preformatted text.
func (r Report) Code(code string) Report {
	return r.Add(prose{"pre", "margin:8px 0;padding:10px 12px;border-radius:5px;overflow-x:auto;tab-size:4;font-size:13px;background:rgba(128,128,128,.12)", code})
}

func (r Report) render() (html, text string, err error) { return r.titled("div", headingStyle) }

func (r Report) titled(tag, style string) (html, text string, err error) {
	if r.err != nil {
		return "", "", r.err
	}
	parts := r.parts
	if r.title != "" {
		parts = slices.Concat([]Part{prose{tag, style, r.title}}, parts)
	}
	pages, texts := make([]string, len(parts)), make([]string, len(parts))
	for i, part := range parts {
		if pages[i], texts[i], err = part.render(); err != nil {
			return "", "", err
		}
	}
	return `<div class="optlab-report ` + web.NoMath + `">` + strings.Join(pages, "\n") + "</div>", strings.Join(texts, "\n"), nil
}

// wholePage is a report whose title heads a page of its own.
type wholePage struct{ Report }

func (p wholePage) render() (html, text string, err error) {
	return p.titled("h1", "font-size:26px;font-weight:650;line-height:1.25;margin:8px 0 12px")
}

// String returns the report as plain text, with each chart described in words, or its error.
func (r Report) String() string { return plain(r) }

// Show displays the report below the cell, or prints it outside a notebook. It panics on an error.
func (r Report) Show() {
	i := slices.IndexFunc(r.parts, func(p Part) bool { _, ok := p.(Chart); return ok })
	if i < 0 || r.err != nil || !display.InNotebook() {
		show(r)
		return
	}
	// A chart goes in an output of its own, so that viewers which drop HTML still get its picture.
	if i > 0 || r.title != "" {
		show(Report{title: r.title, parts: r.parts[:i]})
	}
	r.parts[i].(Chart).Show()
	if rest := r.parts[i+1:]; len(rest) > 0 {
		Report{parts: rest}.Show()
	}
}

// WriteHTML writes the report as one web page. See [Chart.WriteHTML].
func (r Report) WriteHTML(w io.Writer) error {
	return writePage(w, cmp.Or(r.title, "Report"), wholePage{r})
}

// Save writes the report to a file ending in .html, whole or not at all.
func (r Report) Save(path string) error { return save(path, formats{".html": r.WriteHTML}) }

func plain(part Part) string {
	_, text, err := part.render()
	if err != nil {
		return err.Error()
	}
	return text
}

func show(part Part) {
	html, text, err := part.render()
	if must(0, err); display.InNotebook() {
		display.Send(display.Bundle{"text/html": html, "text/plain": text})
	} else {
		fmt.Print(text)
	}
}
