package check

import (
	"encoding/json"
	"fmt"
	"html"
	"strings"

	"github.com/optlab-go/optlab/internal/display"
)

// claimMIME marks the output from which `optlab render` builds its scoreboard.
const claimMIME = "application/vnd.optlab.claim+json"

// Show displays the verdict as a card, or prints it outside a notebook. A miss
// is a red card and no failure of the cell, but `optlab render` fails on it.
// Show panics if [Verdict.Err] is not nil.
func (v Verdict) Show() {
	if err := v.Err(); err != nil {
		panic(err)
	}
	if !display.InNotebook() {
		fmt.Println(v)
		return
	}
	display.Send(display.Bundle{"text/plain": v.String(), "text/html": v.html(), claimMIME: v.json()})
}

// headline returns the outcome in words, its colour, and the remark that goes with it.
func (v Verdict) headline() (words, colour, remark string) {
	switch {
	case !v.Passed():
		return "Missed", "#d32f2f", "This measurement does not meet its rule."
	case !v.ControlFailed():
		return "Missed", "#d32f2f", "A control was not rejected, so the test shows nothing."
	case v.finding == conditional:
		return "Holds, with a condition", "#a86400", v.remark
	case v.finding == refuted:
		return "Wrong as worded", "#7b4fb5", v.remark
	}
	return "Holds", "#1b7f4b", v.remark
}

// A row is one line of the card's table.
type row struct {
	label, value, rule, outcome string
	control, good               bool
}

func (v Verdict) rows() (rows []row) {
	for _, t := range v.tests {
		r := row{label: t.measured.label, value: t.measured.numbers(), rule: t.rule.text, outcome: "misses"}
		if r.good = t.measured.passes(t.rule); r.good {
			r.outcome = "passes"
		}
		rows = append(rows, r)
		for _, c := range t.controls {
			r := row{label: c.label, value: c.numbers(), rule: t.rule.text, outcome: "is not rejected", control: true}
			if r.good = c.fails(t.rule); r.good {
				r.outcome = "fails, as it should"
			}
			rows = append(rows, r)
		}
	}
	return rows
}

func (v Verdict) String() string {
	if err := v.Err(); err != nil {
		return err.Error()
	}
	words, _, remark := v.headline()
	lines := []string{fmt.Sprintf("%s: %s (%s)", words, v.claim, v.id)}
	for _, r := range v.rows() {
		if r.control {
			r.label = "control, " + r.label
		}
		lines = append(lines, fmt.Sprintf("  %s: %s; want %s: %s", r.label, r.value, r.rule, r.outcome))
	}
	if remark != "" {
		lines = append(lines, "  "+remark)
	}
	return strings.Join(lines, "\n")
}

// html uses inline styles alone, since an untrusted notebook drops style sheets.
func (v Verdict) html() string {
	const cell = `<td style="text-align:left;padding:2px 14px 2px 0;background:none;%s">%s</td>`
	var out strings.Builder
	write := func(format string, args ...any) { fmt.Fprintf(&out, format, args...) }
	words, colour, remark := v.headline()
	write(`<div id="claim-%s" class="optlab-claim tex2jax_ignore mathjax_ignore" style="border:1px solid %[2]s;border-left:6px solid %[2]s;`+
		`border-radius:6px;padding:10px 14px;margin:8px 0;max-width:720px;line-height:1.45">`, v.id, colour)
	write(`<div><b style="background-color:%s;color:#fff;border-radius:4px;padding:2px 8px;margin-right:8px;white-space:nowrap">%s</b> <b>%s</b></div>`,
		colour, words, html.EscapeString(v.claim))
	if remark != "" {
		write(`<div style="margin-top:6px">%s</div>`, html.EscapeString(remark))
	}
	write(`<div style="overflow-x:auto"><table style="margin:8px 0 0;font-size:0.93em;table-layout:auto;border:none"><tr style="background:none">`)
	for _, heading := range []string{"What", "Measured", "Rule", ""} {
		write(cell, "opacity:0.7", heading)
	}
	for _, r := range v.rows() {
		label, mark, style := html.EscapeString(r.label), "✓ ", ""
		if r.control {
			label = "<i>Control:</i> " + label
		}
		if !r.good {
			mark, style = "✗ ", "color:#d32f2f;font-weight:bold"
		}
		write(`</tr><tr style="background:none">`+cell+cell+cell+cell,
			"", label, "font-weight:bold", unbroken(r.value), "", unbroken(r.rule), style+";white-space:nowrap", mark+r.outcome)
	}
	write(`</tr></table></div><div style="opacity:0.6;font-size:0.8em;margin-top:4px">%s</div></div>`, v.id)
	return out.String()
}

// unbroken returns text as HTML whose lines break only after a comma, and so never inside 1e-18.
func unbroken(text string) string {
	const start = `<span style="white-space:nowrap">`
	return start + strings.ReplaceAll(html.EscapeString(text), ", ", ",</span> "+start) + "</span>"
}

func (v Verdict) json() string {
	var measured, rules, controls []string
	for _, r := range v.rows() {
		if r.control {
			controls = append(controls, r.label+": "+r.value)
		} else {
			measured, rules = append(measured, r.label+": "+r.value), append(rules, r.rule)
		}
	}
	text, _ := json.Marshal(map[string]any{ // strings and booleans cannot fail
		"id": v.id, "claim": v.claim, "verdict": v.finding, "passed": v.Passed(), "control_failed": v.ControlFailed(),
		"measured": strings.Join(measured, "; "), "rule": strings.Join(rules, "; "), "control": strings.Join(controls, "; "),
	})
	return string(text)
}
