package homework

import (
	"cmp"
	"regexp"
	"strings"
)

// An owner is a student, as the name of a file or folder gives them.
type owner struct {
	name string
	id   string // the platform's number for them, if it gives one
}

// platforms matches the names that course platforms give to what they export.
var platforms = []*regexp.Regexp{
	regexp.MustCompile(`^(?P<name>.+)_(?P<id>\d+)_assignsubmission_file_?(?P<file>.*)$`),        // Moodle
	regexp.MustCompile(`^.+_(?P<name>[^_]+)_attempt_[\d-]{19}_(?P<file>.+)$`),                   // Blackboard
	regexp.MustCompile(`^(?P<id>\d+)-\d+ - (?P<name>.+?) - [^-]*\d[^-]*(?: ?- (?P<file>.+))?$`), // Brightspace
	regexp.MustCompile(`^(?P<name>.+?)(?:_(?i:late))?_(?P<id>\d+)_\d+_(?P<file>.+)$`),           // Canvas
}

func exported(name string) (o owner, file string, ok bool) {
	for _, p := range platforms {
		if m := p.FindStringSubmatch(name); m != nil {
			if o.name = m[p.SubexpIndex("name")]; p.SubexpIndex("id") > 0 {
				o.id = m[p.SubexpIndex("id")]
			}
			return o, m[p.SubexpIndex("file")], !hidden(o.name)
		}
	}
	return owner{}, "", false
}

func folderOwner(folder string) owner {
	if o, file, ok := exported(folder); ok && file == "" {
		return o
	}
	return owner{name: folder}
}

// fileOwner splits a name from a flat export into the student, and the name
// under which they saved the file. Without a platform's pattern, the student is
// what is left when the assignment's name is taken out.
func fileOwner(stem string, a *Assignment) (o owner, saved string) {
	if o, file, ok := exported(stem); ok {
		return o, file
	}
	if a != nil {
		if at := regexp.MustCompile("(?i)" + regexp.QuoteMeta(a.Name)).FindStringIndex(stem); at != nil {
			const separators = "_-. "
			before, after := strings.TrimRight(stem[:at[0]], separators), strings.TrimLeft(stem[at[1]:], separators)
			return owner{name: cmp.Or(before, after, stem)}, a.Name
		}
	}
	return owner{name: stem}, stem
}

// tellApart returns each owner's name, with their number if two share it.
func tellApart(owners []owner) []string {
	ids, shared := map[string]string{}, map[string]bool{}
	for _, o := range owners {
		if id, seen := ids[o.name]; seen && id != o.id {
			shared[o.name] = true
		}
		ids[o.name] = o.id
	}
	names := make([]string, len(owners))
	for i, o := range owners {
		if names[i] = o.name; shared[o.name] && o.id != "" {
			names[i] += "_" + o.id
		}
	}
	return names
}
