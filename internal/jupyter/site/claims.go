package site

import (
	"errors"
	"fmt"
)

// A Claim is the outcome of one verdict card, and an entry of claims.json.
type Claim struct {
	ID            string `json:"id"`
	Notebook      string `json:"notebook"`
	Claim         string `json:"claim"`
	Verdict       string `json:"verdict"`
	Measured      string `json:"measured"`
	Rule          string `json:"rule"`
	Passed        bool   `json:"passed"`
	Control       string `json:"control"`
	ControlFailed bool   `json:"control_failed"`
}

// Missed reports whether the run fails to back the verdict: the measurement
// breaks the rule, or the rule is so weak that the control meets it too.
func (c Claim) Missed() bool { return !c.Passed || !c.ControlFailed }

func allClaims(pages []Page) []Claim {
	claims := []Claim{}
	for _, p := range pages {
		claims = append(claims, p.Claims...)
	}
	return claims
}

// Misses returns an error for each claim that missed.
func Misses(pages []Page) error {
	var errs []error
	for _, p := range pages {
		for _, c := range p.Claims {
			switch {
			case !c.Passed:
				errs = append(errs, fmt.Errorf("%s: claim %s missed: measured %s; the rule is %s", p.label(), c.ID, c.Measured, c.Rule))
			case !c.ControlFailed:
				errs = append(errs, fmt.Errorf("%s: claim %s missed: its control (%s) did not fail the rule %s", p.label(), c.ID, c.Control, c.Rule))
			}
		}
	}
	return errors.Join(errs...)
}
