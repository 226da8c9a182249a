package optlab

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/optlab-go/optlab/internal/table"
)

// GoString returns Go code that describes the same data, as printed by %#v. In
// it, yourData and yourEncoding stand for what only your own code can make.
func (d Data) GoString() string {
	code := "yourData"
	if d.code != "" {
		code = "optlab." + d.code
	}
	add := func(wanted bool, setter string, args ...any) {
		if wanted {
			code += fmt.Sprintf(".%s(%s)", setter, literals(args))
		}
	}
	if f := d.file; f != nil {
		if fields := setFields(f.Format); fields != "" {
			code += ".Format(optlab.Format{" + fields + "})"
		}
		add(f.Target != "", "Target", f.Target)
		add(f.Task == table.Regression, "Regression")
		add(f.Task == table.Classification, "Classes")
		for i, columns := range [][]string{f.Ignore, f.Keep, f.Categories} {
			if len(columns) > 0 {
				code += fmt.Sprintf(".%s(%s)", []string{"Ignore", "Keep", "Categories"}[i], literals(columns))
			}
		}
		if f.heldOut != nil {
			add(f.heldOutTargets == "", "HoldOutFile", f.heldOut.Name)
			add(f.heldOutTargets != "", "HoldOutFile", f.heldOut.Name, f.heldOutTargets)
		}
	}
	add(d.asClasses, "Classes")
	add(d.draw != 0, "Redraw", d.draw)
	add(d.first > 0, "First", d.first)
	add(d.holdShare > 0, "HoldOut", d.holdShare)
	add(d.holdAfter > 0, "HoldOutAfter", d.holdAfter)
	add(d.subsample > 0, "Subsample", d.subsample)
	add(d.validation > 0, "Validation", d.validation)
	add(d.standardize, "Standardize")
	add(d.scaleTarget, "StandardizeTarget")
	add(d.factor != 1 && d.source != nil, "Times", d.factor)
	if d.encoding.saved != nil {
		code += ".Encode(optlab." + d.encoding.name + ")"
	} else if d.encoding.encode != nil {
		code += ".Encode(yourEncoding)"
	}
	return code
}

func literals[T any](values []T) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = fmt.Sprintf("%#v", v)
	}
	return strings.Join(texts, ", ")
}

// setFields writes the fields of a struct that are not empty.
func setFields(format table.Format) string {
	var fields []string
	for field, value := range reflect.ValueOf(format).Fields() {
		if !value.IsZero() {
			fields = append(fields, fmt.Sprintf("%s: %#v", field.Name, value.Interface()))
		}
	}
	return strings.Join(fields, ", ")
}
