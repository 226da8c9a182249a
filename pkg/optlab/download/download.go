// Package download lets optlab.FashionMNIST fetch its files where they are not
// installed. It is apart from optlab because net/http slows the link of a cell.
//
//	import _ "github.com/optlab-go/optlab/pkg/optlab/download"
package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/optlab-go/optlab/internal/fashion"
)

func init() { fashion.Get = get }

// patience is how long a server may send nothing. A slow line is no error.
var patience = 30 * time.Second

func get(url string) (io.ReadCloser, int64, error) {
	ctx, cancel := context.WithCancelCause(context.Background())
	body := &watchedBody{cancel: cancel}
	body.stall = time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server sent nothing for %v", patience)) })
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	var response *http.Response
	if err == nil {
		response, err = http.DefaultClient.Do(request)
	}
	if err == nil {
		if body.Reader = response.Body; response.StatusCode == http.StatusOK {
			return body, response.ContentLength, nil
		}
		err = errors.New("the server says " + response.Status)
	}
	return nil, 0, errors.Join(err, body.Close())
}

// A watchedBody ends its request if the bytes stop coming.
type watchedBody struct {
	io.Reader
	stall  *time.Timer
	cancel context.CancelCauseFunc
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.stall.Reset(patience)
	return b.Reader.Read(p)
}

// Close cancels the request, which frees its connection.
func (b *watchedBody) Close() error {
	b.stall.Stop()
	b.cancel(nil)
	return nil
}
