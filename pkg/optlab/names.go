package optlab

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// How names of rules and constants read in a legend, where that is not as in Go.
var legendNames = map[string]string{
	"DeltaBarDelta": "delta-bar-delta", "Jacobs": "Jacobs's delta-bar-delta",
	"RMSPropMomentum": "RMSProp with momentum", "RMSPropNesterov": "RMSProp with Nesterov",
	"LineSearch": "line search", "LBFGS": "L-BFGS", "DampedNewton": "damped Newton",
	"LevenbergMarquardt": "Levenberg-Marquardt",
	"alpha":              "α", "rho": "ρ", "delta": "δ", "lambda": "λ", "beta1": "β₁", "beta2": "β₂",
}

func legendName(name string) string {
	if pretty, ok := legendNames[name]; ok {
		return pretty
	}
	return name
}

func number(x float64) string { return strconv.FormatFloat(x, 'g', 4, 64) }

// describe names a sampler or schedule, by its String method if it has one.
func describe(v any) string {
	if s, ok := v.(fmt.Stringer); ok {
		return s.String()
	}
	return fmt.Sprintf("%T", v)
}

// family is the optimizer's name without any of its settings.
func (o Optimizer) family() string {
	if batching, ok := o.sampler.(Batching); ok && batching.order == full && o.rule.Name == "SGD" {
		return "gradient descent"
	}
	return legendName(o.rule.Name)
}

// details lists the settings that appear in a name only if a rival's differ.
func (o Optimizer) details() map[string]string {
	details := map[string]string{"sampler": describe(o.sampler)}
	for name, value := range o.rule.Constants {
		details[name] = legendName(name) + " " + number(value)
	}
	if o.alphaAt != nil {
		details["alpha"] = "α on a schedule"
	}
	for name, value := range map[string]float64{
		"clip": o.adjust.clipNorm, "clip values": o.adjust.clipValue, "weight decay": o.adjust.weightDecay,
	} {
		if value > 0 {
			details[name] = name + " " + number(value)
		}
	}
	if o.adjust.scale != nil {
		details["scaled"] = "scaled"
	}
	if o.averaged {
		details["averaged"] = "averaged"
	}
	return details
}

// nameRivals gives each optimizer, whose sampler is settled, a name of its own.
func nameRivals(rivals []Optimizer) []string {
	type setting struct{ family, key, text string }
	families, settings := map[string]int{}, map[setting]int{}
	for _, o := range rivals {
		families[o.family()]++
		for key, text := range o.details() {
			settings[setting{o.family(), key, text}]++
		}
	}
	names := make([]string, len(rivals))
	for i, o := range rivals {
		if names[i] = o.name; o.name != "" {
			continue
		}
		parts := []string{o.family()}
		if o.rule.Rate > 0 && !o.fullBatchOnly {
			parts[0] += " " + number(o.rule.Rate)
		}
		if o.schedule != nil {
			parts = append(parts, describe(o.schedule))
		}
		details := o.details()
		for _, key := range slices.Sorted(maps.Keys(details)) {
			if settings[setting{o.family(), key, details[key]}] < families[o.family()] {
				parts = append(parts, details[key])
			}
		}
		names[i] = strings.Join(parts, ", ")
	}
	return distinct(names)
}

// distinct numbers the repeats of a name.
func distinct(names []string) []string {
	seen := map[string]int{}
	for i, name := range names {
		for seen[names[i]] > 0 {
			seen[name]++
			names[i] = fmt.Sprintf("%s (%d)", name, seen[name])
		}
		seen[names[i]]++
	}
	return names
}
