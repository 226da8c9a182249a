package site

import (
	"bytes"
	"fmt"
	"os"

	"github.com/optlab-go/optlab/internal/atomicfile"
)

// Refresh saves the page's notebook with its new outputs, as static pictures,
// and reports whether that changed the file.
func Refresh(p Page) (changed bool, err error) {
	now, err := os.ReadFile(p.file)
	if err != nil {
		return false, err
	}
	if !bytes.Equal(now, p.data) {
		return false, fmt.Errorf("%s was edited while it ran, and is left as it is: refresh it again", p.file)
	}
	if p.Saved == string(now) {
		return false, nil
	}
	return true, atomicfile.Write(p.file, []byte(p.Saved))
}
