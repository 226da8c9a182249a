// Package display sends output to a notebook. It is the only importer of gonbui.
package display

import (
	"os"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// HeadlessEnv is set in kernels that nobody watches: under render and grading.
const HeadlessEnv = "OPTLAB_HEADLESS"

// A Bundle holds one output in several forms, by MIME type. Text is a string
// and a picture is a []byte. The viewer shows the richest form that it knows.
type Bundle map[string]any

// InNotebook reports whether this program is a GoNB cell.
func InNotebook() bool { return gonbui.IsNotebook }

// Headless reports whether the cell runs with nobody watching.
func Headless() bool { return os.Getenv(HeadlessEnv) != "" }

// Send adds an output to the running cell.
func Send(b Bundle) { send("", b) }

// A Slot is an output that is redrawn in place. The notebook saves only its
// last content.
type Slot struct{ id string }

// Send creates the slot's output, or replaces it.
func (s *Slot) Send(b Bundle) {
	if s.id == "" {
		s.id = gonbui.UniqueId()
	}
	send(s.id, b)
}

func send(id string, b Bundle) {
	data := make(map[protocol.MIMEType]any, len(b))
	for mime, content := range b {
		data[protocol.MIMEType(mime)] = content
	}
	gonbui.SendData(&protocol.DisplayData{Data: data, DisplayID: id})
	gonbui.Sync() // or the program may exit before the kernel has read the output
}
