// Package source carries optlab's own source tree, so that an installed binary
// brings the library and the notebooks that match it. Only the command imports
// it; the library is in pkg/optlab and pkg/plots.
package source

import "embed"

// Tree holds what the kernel compiles, and the notebooks.
//
//go:embed go.mod go.sum datasets internal notebooks pkg
var Tree embed.FS
