package check

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
)

func TestVerdictNeedsAPassAndAFailedControl(t *testing.T) {
	for _, c := range []struct {
		measured, control     float64
		passed, controlFailed bool
		headline              string
	}{
		{0.5, 2, true, true, "Holds, with a condition"},
		{0.5, math.Inf(1), true, true, "Holds, with a condition"},
		{2, 2, false, true, "Missed"},
		{math.NaN(), 2, false, true, "Missed"},
		{0.5, 0.5, true, false, "Missed"},
		{0.5, math.NaN(), true, false, "Missed"},
	} {
		v := Claim("id", "It is small.").Test("size", Below(1), c.measured).Control("other", c.control).HoldsIf("sometimes")
		var sent struct {
			Passed        bool
			ControlFailed bool `json:"control_failed"`
			Verdict       string
		}
		if err := json.Unmarshal([]byte(v.json()), &sent); err != nil {
			t.Fatal(err)
		}
		if sent.Passed != c.passed || sent.ControlFailed != c.controlFailed || sent.Verdict != "conditional" || !strings.Contains(v.html(), ">"+c.headline+"<") {
			t.Errorf("%+v gave %+v:\n%v", c, sent, v)
		}
	}
}

func TestRulesApplyToEveryValue(t *testing.T) {
	for _, c := range []struct {
		rule      Rule
		good, bad float64
	}{
		{Below(1), 0.9, 1}, {Above(1), 1.1, 1}, {AtLeast(1), 1, 0.9}, {AtMost(1), 1, 1.1}, {Between(1, 2), 2, 2.1}, {Near(-1, 0.1), -0.95, -1.2},
	} {
		if !c.rule.passes([]float64{c.good, c.good}) || c.rule.passes([]float64{c.good, c.bad}) {
			t.Errorf("%v is wrong on %v and %v", c.rule, c.good, c.bad)
		}
	}
}

func TestIncompleteVerdictsAreErrors(t *testing.T) {
	for want, v := range map[string]Verdict{
		"needs a Test and a Control": Claim("a", "").Test("x", Below(1), 0),
		"needs a Test before it":     Claim("a", "").Control("x", 1),
		"at least one value":         Claim("a", "").Test("x", Below(1)),
		"the id is":                  Claim(`a"b`, "").Test("x", Below(1), 0).Control("y", 2),
	} {
		if err := v.Err(); err == nil || !strings.Contains(err.Error(), want) || v.Passed() {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const markup = "</script><u>%s"
	card := Claim("a", markup).Test(markup, That(markup, func(x []float64) bool { return x[0] < 1 }), 0).Control(markup, 2).Refuted(markup).html()
	if strings.Contains(card, "<u>") || strings.Count(card, "&lt;u&gt;%s") != 6 {
		t.Error(card)
	}
}

func TestVerdictsAreImmutable(t *testing.T) {
	base := Claim("a", "").Test("x", Below(1), 0).Control("y", 2)
	if spoiled := base.Control("z", 0); spoiled.ControlFailed() || !base.ControlFailed() {
		t.Error("a Control changed the verdict that it was added to")
	}
}
