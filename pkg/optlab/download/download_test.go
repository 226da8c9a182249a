package download

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestAStalledServerIsAnError(t *testing.T) {
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = 100 * time.Millisecond
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	defer server.Close()
	body, _, err := get(server.URL)
	if err == nil {
		defer body.Close()
		_, err = io.ReadAll(body)
	}
	if err == nil || !strings.Contains(err.Error(), "sent nothing") {
		t.Errorf("got %v, want an error that the server sent nothing", err)
	}
}
