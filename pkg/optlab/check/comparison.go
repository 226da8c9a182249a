package check

import (
	"encoding/base64"
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A comparison is two lists of numbers that should have been equal.
type comparison struct {
	index      string // what counts along the lists, such as "step"
	mine, want []float64
	first      int     // where they first differ
	tolerance  float64 // relative; for hints
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// near reports whether x is within slack of want. Numbers that are not finite are all alike.
func near(x, want, slack float64) bool {
	if !finite(x) || !finite(want) {
		return finite(x) == finite(want)
	}
	return math.Abs(x-want) <= slack
}

// firstDifference returns the first place where two lists of one length differ
// by more than a share of the expected number, or -1.
func firstDifference(mine, want []float64, tolerance float64) int {
	rounding := 1e-12 * largest(want)
	for i := range want {
		if !near(mine[i], want[i], tolerance*math.Abs(want[i])+rounding) {
			return i
		}
	}
	return -1
}

// largest returns the greatest size among the finite numbers.
func largest(x []float64) (size float64) {
	for _, v := range x {
		if finite(v) {
			size = max(size, math.Abs(v))
		}
	}
	return size
}

// commonFactor returns c, if mine is c times want throughout. Else it is NaN.
func commonFactor(mine, want []float64, tolerance float64) float64 {
	size := largest(want)
	at := slices.IndexFunc(want, func(x float64) bool { return math.Abs(x) == size })
	if at < 0 {
		return math.NaN()
	}
	c := mine[at] / want[at]
	for i := range want {
		if !finite(c) || !near(mine[i], c*want[i], tolerance*math.Abs(c)*size) {
			return math.NaN()
		}
	}
	return c
}

// digits writes enough of a number to show a small difference.
func digits(x float64) string { return strconv.FormatFloat(x, 'g', 9, 64) }

// rows returns the places around the first difference.
func (c *comparison) rows() (from, to int) { return max(0, c.first-2), min(len(c.want), c.first+3) }

// table returns a heading, and the rows around the first difference.
func (c *comparison) table() [][3]string {
	if c == nil || len(c.want) < 2 {
		return nil
	}
	table := [][3]string{{c.index, "yours", "expected"}}
	for i, to := c.rows(); i < to; i++ {
		table = append(table, [3]string{strconv.Itoa(i), digits(c.mine[i]), digits(c.want[i])})
	}
	return table
}

func (c *comparison) html() string {
	table := c.table()
	if table == nil {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, `<div style="margin-top:8px"><img alt="Your numbers and the expected ones, by %s" width="340" height="160" `+
		`style="vertical-align:middle;margin:0 16px 0 0" src="data:image/svg+xml;base64,%s">`+
		`<div style="display:inline-block;vertical-align:middle"><table style="margin:0;font-size:0.93em;table-layout:auto;border:none">`,
		html.EscapeString(c.index), base64.StdEncoding.EncodeToString([]byte(c.svg())))
	from, _ := c.rows()
	for i, row := range table {
		style := ""
		if i == 0 {
			style = "opacity:0.7"
		} else if from+i-1 == c.first {
			style = "color:#d32f2f;font-weight:bold"
		}
		out.WriteString(`<tr style="background:none">`)
		for _, text := range row {
			fmt.Fprintf(&out, `<td style="text-align:right;padding:2px 0 2px 14px;%s">%s</td>`, style, html.EscapeString(text))
		}
		out.WriteString(`</tr>`)
	}
	return out.String() + `</table></div></div>`
}

// svg draws both lists, in colours that suit a light page and a dark one.
// Package plots would do it better, and triple the time that a check takes to link.
func (c *comparison) svg() string {
	const left, right, top, bottom, grey, orange, blue = 62.0, 332.0, 24.0, 138.0, "#888", "#e0620d", "#3b82c4"
	low, high := math.Inf(1), math.Inf(-1)
	for _, y := range slices.Concat(c.mine, c.want) {
		if math.Abs(y) < 1e300 {
			low, high = min(low, y), max(high, y)
		}
	}
	x := func(i int) float64 { return left + (right-left)*float64(i)/float64(len(c.want)-1) }

	var out strings.Builder
	text := func(x, y float64, anchor, colour, words string) {
		fmt.Fprintf(&out, `<text x="%.0f" y="%.0f" text-anchor="%s" fill="%s">%s</text>`, x, y, anchor, colour, html.EscapeString(words))
	}
	line := func(values []float64, style string) {
		out.WriteString(`<polyline fill="none" stroke-linejoin="round" ` + style + ` points="`)
		for i := 0; i < len(values); i += 1 + len(values)/500 {
			if math.Abs(values[i]) < 1e300 {
				fmt.Fprintf(&out, "%.1f,%.1f ", x(i), bottom-(bottom-top)*(values[i]-low)/max(high-low, 1e-300))
			}
		}
		out.WriteString(`"/>`)
	}
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 340 160" font-family="sans-serif" font-size="11">`+
		`<path d="M%v %vV%vH%v" fill="none" stroke="%s"/><path d="M%.1f %[2]vV%[3]v" stroke="#d32f2f" stroke-dasharray="2 3"/>`,
		left, top, bottom, right, grey, x(c.first))
	line(c.want, `stroke="`+blue+`" stroke-width="3"`)
	line(c.mine, `stroke="`+orange+`" stroke-width="2" stroke-dasharray="6 3"`)
	text(left, 12, "start", blue, "━ expected")
	text(left+80, 12, "start", orange, "╍ yours")
	text(right, 12, "end", "#d32f2f", "┆ first difference")
	text(left-4, top+4, "end", grey, number(high))
	text(left-4, bottom, "end", grey, number(low))
	text(left, bottom+15, "middle", grey, "0")
	text((left+right)/2, bottom+15, "middle", grey, c.index)
	text(right, bottom+15, "end", grey, strconv.Itoa(len(c.want)-1))
	return out.String() + "</svg>"
}
