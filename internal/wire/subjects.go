// Package wire is what workers and coordinators say to each other: the subjects, the messages,
// and the worker's half of the conversation. It does no I/O.
package wire

import (
	"crypto/rand"
	"encoding/base64"
	"strings"
)

// A worker publishes only under "elicit.work.", and listens only under "elicit.inbox." and "elicit.call.".
const (
	workPrefix  = "elicit.work."
	inboxPrefix = "elicit.inbox."
	callPrefix  = "elicit.call."

	// Pool is where a worker with no session asks for the name of one that has a table to score.
	Pool = workPrefix + "pool"
	// Wake is where a worker names a session that nobody coordinates, in case a serve should.
	Wake = workPrefix + "wake"
	// AnyCall matches the Call of every session.
	AnyCall = callPrefix + "*"
)

// Ready is where a session's workers send their Requests.
func Ready(session string) string { return workPrefix + "ready." + token(session) }

// Fetch is where a session's workers send their PartRequests.
func Fetch(session string) string { return workPrefix + "fetch." + token(session) }

// Call is where a coordinator announces that it has opened a session.
func Call(session string) string { return callPrefix + token(session) }

// token keeps a name from having a meaning in a subject.
func token(session string) string { return base64.RawURLEncoding.EncodeToString([]byte(session)) }

// NewInbox returns a subject on which one worker can receive replies.
func NewInbox() string { return inboxPrefix + rand.Text() }

// IsInbox reports whether a worker may be answered on this subject. A worker names its own reply
// subject, so without this check it could have a coordinator publish anywhere, even into the log.
func IsInbox(subject string) bool {
	token, ok := strings.CutPrefix(subject, inboxPrefix)
	return ok && token != "" && !strings.ContainsAny(token, ".*> \t\r\n")
}
