package journal

import (
	"net/http"

	"github.com/goccy/go-json"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Refuse answers every append with the cause, for as long as the connection lasts.
// It speaks for a server that has failed to write to its disk, which answers none.
func Refuse(nc *nats.Conn, cause string) error {
	const storeFailed = 10077
	refusal, err := json.Marshal(map[string]jetstream.APIError{
		"error": {Code: http.StatusInsufficientStorage, ErrorCode: storeFailed, Description: "the broker cannot write to its disk: " + cause},
	})
	if err != nil {
		return err
	}
	_, err = nc.Subscribe(allSubjects, func(m *nats.Msg) { _ = m.Respond(refusal) })
	return err
}
