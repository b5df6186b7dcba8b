package broker

import (
	"fmt"
	"strings"
)

// An identity is a NATS user. A worker has one, and a coordinator has one in each account.
type identity string

const (
	asControl    identity = "elicit-control"
	asDispatcher identity = "elicit-dispatcher"
	asWorker     identity = "elicit-worker"
)

// logAccount also names the folder in which the server keeps the log.
const logAccount = "ELICIT_LOG"

const workerPermissions = `permissions: {publish: ["elicit.work.>"], subscribe: ["elicit.inbox.>", "elicit.call.>"]}`

// A login returns the part of a server's configuration that recognises an identity.
type login func(identity) string

// byName takes a client at its word.
func byName(id identity) string { return fmt.Sprintf("user: %q", id) }

// inProcess takes a client at its word if it is this process, or came through the data folder's socket.
func inProcess(id identity) string { return byName(id) + `, allowed_connection_types: ["IN_PROCESS"]` }

// accounts is the configuration that keeps workers from the log, for embedded and outside servers alike.
func accounts(logins ...login) string {
	users := func(id identity, limits ...string) string {
		var lines strings.Builder
		for _, recognise := range logins {
			fmt.Fprintf(&lines, "      {%s}\n", strings.Join(append([]string{recognise(id)}, limits...), ", "))
		}
		return lines.String()
	}
	return fmt.Sprintf(`accounts {
  %s {
    jetstream: enabled
    users: [
%s    ]
  }
  ELICIT_WORK {
    users: [
%s%s    ]
  }
}
`, logAccount, users(asControl), users(asDispatcher), users(asWorker, workerPermissions))
}
