package chart

import (
	"cmp"
	"strings"
)

// Describe says in words what the scene's first frame shows, for readers who cannot see it.
func (s Scene) Describe() string {
	var parts []string
	if s.Title != "" {
		parts = append(parts, s.Title+".")
	}
	for _, p := range s.Frames[s.Start()] {
		parts = append(parts, p.describe())
	}
	if setting := s.Setting(); setting != "" {
		parts = append(parts, "Shown at "+setting+".")
	}
	return strings.Join(parts, " ")
}

// Setting says where the knobs start: "ε = 0.1, α = 0.9".
func (s Scene) Setting() string {
	var parts []string
	for _, k := range s.Knobs {
		parts = append(parts, k.Name+" = "+k.Values[k.Start])
	}
	return strings.Join(parts, ", ")
}

func (p Panel) describe() string {
	text := cmp.Or(p.Title, "Chart")
	if !p.Bare {
		text += ": " + p.Y.describe("y") + " against " + p.X.describe("x")
	}
	parts := []string{text + "."}
	for _, e := range p.Legend {
		text := e.Name
		if e.Detail != "" {
			text += " (" + e.Detail + ")"
		}
		for _, m := range p.Marks {
			if n := len(m.Y) - 1; m.Name == e.Name && m.Form == Stroke && n > 0 && !m.Path && p.Y.holds(m.Y[0]) && p.Y.holds(m.Y[n]) {
				text += " goes from " + Number(m.Y[0], 3) + " to " + Number(m.Y[n], 3)
				break
			}
		}
		parts = append(parts, text+".")
	}
	return strings.Join(append(parts, p.Notes...), " ")
}

func (a Axis) describe(fallback string) string {
	if a.Log {
		return cmp.Or(a.Label, fallback) + " (log scale)"
	}
	return cmp.Or(a.Label, fallback)
}
